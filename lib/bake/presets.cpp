#include <nlohmann/json.hpp>
#include <riffle/recipe.hpp>

#include "core/embedded.hpp"
#include "core/fail.hpp"
#include "recipe/reader.hpp"

namespace riffle {

std::vector<Preset> presets() {
  std::vector<Preset> all;
  for (const auto& [name, text] : embedded_presets()) {
    // A preset opens with a comment that sums it up.
    const std::string_view summary = text.substr(3, text.find('\n') - 3);
    all.push_back({std::string(name), parse_json(text, name)["kind"], std::string(summary), std::string(text)});
  }
  std::ranges::stable_sort(all, {}, &Preset::kind);
  return all;
}

Preset find_preset(std::string_view name) {
  const std::vector<Preset> all = presets();
  std::vector<std::string_view> known;
  for (const Preset& preset : all) {
    if (preset.name == name) return preset;
    known.push_back(preset.name);
  }
  fail_key("preset", "\"{:.60}\" is not known; {}", name, suggest(name, known));
}

}  // namespace riffle
