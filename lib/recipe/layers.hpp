#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <set>
#include <string_view>

#include "recipe/json.hpp"

// A recipe is built up in layers: defaults, a preset, the file, and each `--set`.
namespace riffle {

/// The keys that hold files' paths, as `obstacles.N.path`.
using PathKeys = std::set<std::string>;

PathKeys path_keys_of(const Json& schema);

/// Whether `text` is a file's path, where it stands at `key`.
using IsPath = std::function<bool(const std::string& key, const std::string& text)>;

/// A value for one key, or for the whole recipe.
struct Layer {
  std::string key;  // as `sources.0.position`; empty for the whole
  std::shared_ptr<const Json> value;
  std::filesystem::path folder;  // where its paths start

  Layer(std::string key, Json value, std::filesystem::path folder);
  /// From `key.0.path=JSON`. A bare word is a string, and paths are the shell's.
  explicit Layer(std::string_view assignment);

  /// The same, with its paths made relative to `to`.
  [[nodiscard]] Layer rebased(const IsPath& is_path, const std::filesystem::path& to) const;

  /// Objects merge, other values replace, null removes, and the index past a list's end appends.
  void apply(Json& recipe) const;
};

}  // namespace riffle
