#pragma once

#include <filesystem>
#include <string>

#include "bake/manifest.hpp"
#include "core/fail.hpp"

namespace riffle::cli {

/// Refuses to write an option's `file` unless it has this extension and is none of the bake's own.
inline void require_output_file(const char* option, const std::filesystem::path& file, const char* extension,
                                const std::filesystem::path& bake, const Json& manifest) {
  if (file.extension() != extension) fail_input("{}: {} must end in {}", option, file.string(), extension);
  std::vector<std::string> names = files_of(manifest);
  names.emplace_back(manifest_name);
  for (const std::string& name : names) {
    if (std::error_code absent; std::filesystem::equivalent(file, bake / name, absent))
      fail_input("{}: {} belongs to the bake; choose another name", option, file.string());
  }
}

}  // namespace riffle::cli
