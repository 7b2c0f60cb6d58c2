#pragma once

#include <vector>

#include "river/boundary.hpp"

namespace riffle::river {

/// Spreads each source over the free cells of its disc, with at most one spring in a cell. Refuses a source that is
/// off the map, on nodata or inside an obstacle. `ground` is the bed without obstacles.
std::vector<Spring> place_springs(const std::vector<Source>& sources, const Problem& problem, const Plane& ground);

}  // namespace riffle::river
