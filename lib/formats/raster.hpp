#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "core/grid.hpp"
#include "core/placement.hpp"

namespace riffle {

/// A user's single-channel map, with whatever its file says about it.
struct Raster {
  Grid<double> values;
  /// For unsigned integer samples, their top code: `values` are then shares of it, with no unit.
  std::optional<double> full_scale;
  std::optional<double> nodata;
  std::optional<double> cell_size;
  std::optional<Point> origin;
};

/// An ESRI ASCII grid by its `.asc` name, or else any image that OpenImageIO reads.
Raster read_raster(const std::filesystem::path& path);

/// `name` opens any error message.
Raster parse_ascii_grid(std::string_view text, std::string_view name);

inline constexpr int longest_side = 32768;  // cells, of any map

/// Refuses a raster past the limits before anything is allocated for it.
void require_raster_fits(double width, double height, std::string_view name);

}  // namespace riffle
