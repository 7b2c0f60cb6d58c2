#pragma once

#include <riffle/recipe.hpp>

#include "gpu/compute.hpp"

namespace riffle {

/// Runs all of a recipe's stages under `compute`, whatever outputs it names, and writes nothing. A sequence is
/// compared at its first frame, its last, and one between.
void run_all_stages(const Recipe& recipe, Compute& compute, const Progress& progress);

}  // namespace riffle
