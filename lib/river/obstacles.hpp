#pragma once

#include <vector>

#include "core/mesh.hpp"
#include "river/problem.hpp"

namespace riffle::river {

/// A mesh placed in the world.
struct Solid {
  const Mesh* mesh = nullptr;
  bool y_up = false;  // the mesh's x, y, z are east, up, south
  std::array<double, 3> position{};
  double rotation = 0;                   // degrees counter-clockwise, seen from above
  std::array<double, 3> scale{1, 1, 1};  // along east, north and up, before the rotation
};

/// The part of a solid above one cell's centre.
struct Column {
  Cell cell;
  float bottom;  // far below the ground where the mesh has no underside
  float top;
};

struct Footprint {
  std::vector<Column> columns;
  bool on_map = false;
  bool too_small = false;  // under two cells across, so the flow cannot feel its shape
};

Footprint rasterise(const Solid& solid, const Placement& place, double datum);

/// Raises `bed` to the top of each column whose underside is below `reach(cell)`. Water passes under the others.
template <class Reach>
void raise_bed(const Footprint& footprint, Plane& bed, const Reach& reach) {
  for (const Column& column : footprint.columns) {
    float& here = bed(column.cell.x, column.cell.y);
    if (column.top > here && column.bottom <= reach(column.cell)) here = column.top;
  }
}

}  // namespace riffle::river
