#pragma once

#include "river/stepper.hpp"

// Moving between a grid and one with cells twice as wide, on which the river settles in an eighth of the work.
namespace riffle::river {

Problem coarsen(const Problem& fine);

/// A start for the `fine` grid from the settled flow on the `coarse` one. It carries the surface and the velocity
/// over, and lets the depth follow from the finer bed.
State refine(const Problem& coarse, const Flow& flow, const Problem& fine);

}  // namespace riffle::river
