#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace riffle {

/// A recipe to load.
struct Recipe {
  std::string source;                  // a file's path, or a preset's name
  std::vector<std::string> overrides;  // each as `key.0.path=JSON`
};

/// Reads the recipe and its inputs as a bake would, and returns the resolved recipe as JSON.
std::string validate(const Recipe& recipe);

struct Preset {
  std::string name;
  std::string kind;
  std::string summary;
  std::string text;  // a whole recipe, with comments
};

std::vector<Preset> presets();
Preset find_preset(std::string_view name);

std::vector<std::string> kind_names();

/// A kind's JSON Schema.
std::string schema(std::string_view kind);

/// A kind's keys as a Markdown page.
std::string reference(std::string_view kind);

}  // namespace riffle
