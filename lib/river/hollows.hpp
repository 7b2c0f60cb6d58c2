#pragma once

#include <optional>
#include <vector>

#include "river/stepper.hpp"

namespace riffle::river {

/// Ground on the water's way out that fills before anything flows on.
struct Hollow {
  float spill_level = 0;
  std::vector<Cell> cells;
};

struct Route {
  std::vector<Hollow> hollows;
  /// The lowest place of a supply that can reach no way out.
  std::optional<Cell> trapped;
};

/// Follows the water from every entry and level edge to its way out. The cost grows with the area that it floods.
Route trace_route(const Problem& problem);

/// Raises the water in each hollow to its spill level, which the flow would take volume ÷ discharge to do.
void fill_hollows(const Problem& problem, const Route& route, Plane& depth);

/// A change of level for a whole lake.
struct Lift {
  const Hollow* lake;
  float rise;
};

/// A wide lake takes very long to find the level at which it passes its inflow on. From the `mean` flow of the last
/// `seconds`, this estimates that level for each lake that is slower than those seconds.
std::vector<Lift> estimate_lifts(const Problem& problem, const Route& route, const Flow& mean, double seconds);

}  // namespace riffle::river
