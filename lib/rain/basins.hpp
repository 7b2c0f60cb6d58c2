#pragma once

#include <vector>

#include "core/grid.hpp"

namespace riffle::rain {

/// The ground that rain gathers on.
struct Catchment {
  /// Heights for cells that are not open ground. No rain falls on either, and a drain swallows what reaches it.
  static constexpr float wall = 1e9F;
  static constexpr float drain = -1;

  Plane height;        // m, from 0 up
  bool tiles = false;  // otherwise water leaves over the edges

  [[nodiscard]] bool is_open(int x, int y) const { return height(x, y) > drain && height(x, y) < wall; }
};

/// Where water crosses between two basins.
struct Saddle {
  float level;
  int from;
  int to;
  int winding;  // which copy of a tile holds the pit of `to`, seen from that of `from`; 0 for the same copy
};

/// The cells that drain to each pit. Basin 0 is the world outside.
struct Basins {
  Grid<int> label;
  int count = 1;
  std::vector<Saddle> saddles;  // lowest first
};

Basins find_basins(const Catchment& ground);

}  // namespace riffle::rain
