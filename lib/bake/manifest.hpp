#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "recipe/json.hpp"

namespace riffle {

inline constexpr int manifest_format = 1;
inline constexpr const char* manifest_name = "manifest.json";

/// Refuses a file that is not a Riffle manifest of a known format, or that names a file outside its folder.
Json read_manifest(const std::filesystem::path& folder);

/// Every file that Riffle may have written beside this manifest.
std::vector<std::string> files_of(const Json& manifest);

/// The folders of a library's jobs; none for any other bake.
std::vector<std::string> jobs_of(const Json& manifest);

/// Whether `name` lies directly in a folder, and is not hidden.
bool is_plain_name(std::string_view name);

/// What stands in for the manifest while files are being replaced. It lists the old files and the new.
Json incomplete_manifest(const std::vector<std::string>& files);
bool is_incomplete(const Json& manifest);

}  // namespace riffle
