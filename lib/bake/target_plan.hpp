#pragma once

#include "bake/output.hpp"

namespace riffle {

/// Adds to a plan what its target's material needs, refuses what the target cannot hold, and notes what it would import
/// badly.
void fit_to_target(Plan& plan, const CommonSettings& common, std::vector<std::string>& notes);

}  // namespace riffle
