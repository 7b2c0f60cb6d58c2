#pragma once

#include "river/problem.hpp"

namespace riffle::river {

/// Raises the water to the problem's initial level, if it has one.
void fill_to_initial_level(const Problem& problem, Plane& depth);

/// Dries every cell that no supply or initial lake feeds: films and puddles left by the way to the steady state.
void keep_fed_water(const Problem& problem, Flow& flow);

}  // namespace riffle::river
