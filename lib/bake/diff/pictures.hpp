#pragma once

#include "bake/diff/subject.hpp"

namespace riffle::differ {

/// A preview's PNG.
Part read_still(const std::filesystem::path& file);

/// A preview's WebP, whose content is `bytes`.
Part read_animation(const std::filesystem::path& file, std::string_view bytes);

}  // namespace riffle::differ
