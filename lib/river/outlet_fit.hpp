#pragma once

#include <span>
#include <vector>

#include "river/problem.hpp"

namespace riffle::river {

/// One valley where it meets an open edge, and how it would go on beyond the map.
struct Outlet {
  enum class Trend { falls, flat, rises };

  Trend trend = Trend::flat;  // of the valley floor, going outward
  float lowest_bed = 0;
  std::vector<Opening> openings;  // at normal depth; their slope is 0 unless the valley falls
};

/// Splits `edge`, the cells that end the map on `side`, into valleys and fits each one's slope.
std::vector<Outlet> fit_outlets(const Problem& problem, Side side, std::span<const Cell> edge, Regime regime);

}  // namespace riffle::river
