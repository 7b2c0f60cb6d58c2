#pragma once

#include "core/parallel.hpp"
#include "river/problem.hpp"

namespace riffle::river {

/// The cells [first, last) of row `y` outside which `plane` is 0. Most of a large map is, and this skips it quickly.
std::pair<int, int> used_span(const Plane& plane, int y);

/// Calls `body(x, y)` for at least the cells where `plane` is not 0, rows in parallel.
template <class Body>
void for_each_used(const Plane& plane, const Body& body) {
  parallel_for(plane.height(), [&](int y) {
    const auto [first, last] = used_span(plane, y);
    for (int x = first; x < last; ++x) body(x, y);
  });
}

/// Raises the water to the problem's initial level, if it has one.
void fill_to_initial_level(const Problem& problem, Plane& depth);

/// Dries every cell that no supply or initial lake feeds: films and puddles left by the way to the steady state.
void keep_fed_water(const Problem& problem, Flow& flow);

}  // namespace riffle::river
