#pragma once

#include "bake/job.hpp"
#include "river/settle.hpp"

namespace riffle {

/// The steady flow, from the cache where the same problem was solved before. `round` counts a bake's solves.
river::Solution settle_or_fetch(Context& context, const river::Problem& problem, std::optional<int> step_limit,
                                int round);

}  // namespace riffle
