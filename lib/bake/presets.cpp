#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <riffle/recipe.hpp>

#include "core/embedded.hpp"
#include "core/fail.hpp"
#include "recipe/reader.hpp"

namespace riffle {

namespace {

Preset read_preset(const EmbeddedFile& file) {
  const auto& [name, text] = file;
  // A preset opens with a comment that sums it up.
  const std::string_view summary = text.substr(3, text.find('\n') - 3);
  return {std::string(name), parse_json(text, name)["kind"], std::string(summary), std::string(text)};
}

}  // namespace

std::vector<Preset> presets() {
  std::vector<Preset> all;
  for (const EmbeddedFile& file : embedded_presets()) all.push_back(read_preset(file));
  std::ranges::stable_sort(all, {}, &Preset::kind);
  return all;
}

Preset find_preset(std::string_view name) {
  std::vector<std::string_view> known;
  for (const EmbeddedFile& file : embedded_presets()) {
    if (file.name == name) return read_preset(file);
    known.push_back(file.name);
  }
  std::vector<std::string> of_kind;
  for (const Preset& preset : presets()) {
    if (preset.kind == name) of_kind.push_back(preset.name);
  }
  if (!of_kind.empty()) fail_key("preset", "\"{}\" is a kind; its presets are {}", name, fmt::join(of_kind, ", "));
  fail_key("preset", "\"{:.60}\" is not known; {}", name, suggest(name, known));
}

}  // namespace riffle
