#pragma once

#include "river/stepper.hpp"

namespace riffle::river {

/// A long river that starts a little too full has to carry the surplus all the way to its outlet, and one too empty
/// has to fill from its source. This takes that water out, or puts it in, where it is. It does nothing where the river
/// is in balance, or too level for contours to order it.
void remove_surplus(const Problem& problem, State& state);

}  // namespace riffle::river
