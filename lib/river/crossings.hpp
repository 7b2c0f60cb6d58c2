#pragma once

#include "core/placement.hpp"
#include "river/splines.hpp"

namespace riffle::river {

/// A map holds one level at each place. Refuses channels whose middles cross on it, away from their ends, at levels
/// further apart than the water is deep.
void require_level_crossings(const std::vector<Channel>& channels, const Placement& place);

}  // namespace riffle::river
