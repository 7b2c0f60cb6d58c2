#pragma once

#include <functional>
#include <vector>

#include "core/mesh.hpp"
#include "geometry/transform.hpp"
#include "river/problem.hpp"

namespace riffle::river {

/// A mesh placed in the world.
struct Solid {
  const Mesh* mesh = nullptr;
  Transform to_world;
  /// Of a point in the mesh's own space. It is asked only where a vertical line meets more than two faces. May be null.
  const std::function<bool(const Triple&)>* contains = nullptr;
};

/// A stretch of the vertical line through a cell's centre that lies inside a solid.
struct Column {
  Cell cell;
  float bottom;  // far below the ground where the mesh has no underside
  float top;
};

struct Footprint {
  std::vector<Column> columns;  // by row, then by column, then upward
  bool on_map = false;
  bool too_small = false;  // under two cells across, so the flow cannot feel its shape
};

/// From the world to cells east and north, and metres above the datum.
Transform to_grid(const Placement& place, double datum);

Footprint rasterise(const Solid& solid, const Placement& place, double datum);

}  // namespace riffle::river
