#pragma once

#include <filesystem>

#include "recipe/json.hpp"

namespace riffle {

/// Throws unless a bake's patches cover its water, hold each frame of its displacement, and have ranges that cannot
/// crack. It uses whichever of `depth`, `height` and `displacement` the bake has at the grid's resolution.
void audit_patches(const std::filesystem::path& folder, const Json& manifest);

}  // namespace riffle
