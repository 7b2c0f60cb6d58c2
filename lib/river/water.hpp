#pragma once

#include "river/problem.hpp"

namespace riffle::river {

/// The steady river on the grid of the maps.
struct Water {
  Placement place;
  Plane bed;
  Plane depth;      // 0 where dry
  Plane height;     // the surface, carried on under the banks
  Image flow;       // m/s east and north, carried on under the banks and fading to 0 far from the water
  Plane shore;      // cells to the shoreline, positive in the water, up to `shore_reach` either way
  int stencil = 1;  // map cells in one cell of the solve

  [[nodiscard]] bool is_wet(int x, int y) const { return depth.contains(x, y) && depth(x, y) > 0; }
};

inline constexpr int shore_reach = 16;

/// `bed` lies at `place`, which covers the same ground as the problem.
Water map_water(const Problem& problem, const Flow& flow, const Placement& place, Plane bed);

}  // namespace riffle::river
