#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "recipe/fields.hpp"
#include "recipe/json.hpp"

namespace riffle {

/// Reads `json` into `settings` strictly, and throws every fault at once. `name` opens each message, and relative
/// paths start at `folder`.
void read_settings(const Json& json, const Binding& settings, std::string_view name,
                   const std::filesystem::path& folder);

/// The inverse of `read_settings`. Absent optional values are left out.
Json write_settings(const Binding& settings);

/// "did you mean …?" when `word` is a near miss of a candidate, or else the list of them.
std::string suggest(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace riffle
