#pragma once

#include <fmt/core.h>

#include <functional>
#include <string>

#include "support/workspace.hpp"

namespace riffle::test {

using Elevation = std::function<double(double east, double north)>;

/// An ESRI ASCII grid with its corner at the origin, sampled at cell centres.
std::string ascii_grid(int width, int height, double cell_size, const Elevation& elevation);

/// An OBJ prism with z up, on a regular polygon about the origin.
std::string prism(double radius, double bottom, double top, int corners = 24);

/// An OBJ box with z up.
std::string box(double west, double south, double bottom, double east, double north, double top);

/// A river recipe on `terrain.asc` with these further keys, which writes the solve's three maps.
std::string river(const std::string& keys);

/// Writes a 120 × 24 m channel that falls eastward, with a rock in it, and returns its recipe less the closing brace.
std::string small_river(const Workspace& here);

}  // namespace riffle::test
