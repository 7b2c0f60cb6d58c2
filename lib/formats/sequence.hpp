#pragma once

#include <filesystem>
#include <map>

namespace riffle {

/// The names of the files in its folder that match `pattern`, by frame. `####`, `%04d` or `$F4` stands for the number;
/// a name with none of these gives an empty list.
std::map<int, std::filesystem::path> find_sequence(const std::filesystem::path& pattern);

}  // namespace riffle
