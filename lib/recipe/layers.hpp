#pragma once

#include <filesystem>
#include <string_view>

#include "recipe/json.hpp"

// A recipe is built up in layers: defaults, a preset, the file, and each `--set`.
namespace riffle {

/// One `key.0.path=JSON`.
struct Override {
  std::string key;
  std::string value;  // JSON text

  /// A bare word is a string. Paths in the value are the shell's, and are made relative to the recipe's `folder`.
  Override(std::string_view assignment, const std::filesystem::path& folder);

  /// Objects merge, other values replace, null removes, and the index past a list's end appends.
  void apply(Json& recipe) const;
};

}  // namespace riffle
