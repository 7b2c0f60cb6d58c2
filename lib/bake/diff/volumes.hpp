#pragma once

#include "bake/diff/subject.hpp"

namespace riffle::differ {

/// Adds a part for each grid of a VDB file.
void read_grids(const std::filesystem::path& file, std::vector<Part>& parts);

}  // namespace riffle::differ
