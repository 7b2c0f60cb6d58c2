#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace riffle {

/// A missing file, or one over `most_bytes`, is bad input; one that cannot be read is the environment's failure.
std::string read_file(const std::filesystem::path& path, double most_bytes = 8e9);

/// The first `bytes` of a file, or all of a shorter one.
std::string read_start(const std::filesystem::path& path, std::size_t bytes);

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// In any letter case.
bool has_extension(const std::filesystem::path& path, std::initializer_list<const char*> extensions);

/// `text` less any UTF-8 byte-order mark.
std::string_view without_bom(std::string_view text);

/// XXH3, as 16 hexadecimal digits.
std::string hash_of(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace riffle
