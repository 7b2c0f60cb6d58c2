#include "bake/load.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bake/target_plan.hpp"
#include "core/fail.hpp"
#include "formats/file.hpp"
#include "recipe/layers.hpp"
#include "recipe/reader.hpp"

namespace riffle {
namespace {

constexpr double largest_recipe = 16e6;  // bytes

template <class Work>
auto in_recipe(const std::string& name, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (error.cause() != Cause::input) throw;
    throw Error(Cause::input, name + ": " + error.what(), error.key());
  }
}

/// A file wins over a preset of the same name; a folder does not, since bakes are often named after presets.
Json read_own_keys(LoadedJob& loaded) {
  std::error_code ignored;
  const bool is_bare_word = loaded.name.find_first_of("./") == std::string::npos;
  if (is_bare_word && !std::filesystem::is_regular_file(loaded.name, ignored)) return {{"preset", loaded.name}};
  loaded.file = loaded.name;
  Json own = parse_json(read_file(loaded.name, largest_recipe), loaded.name);
  if (!own.is_object()) fail_input("{}: a recipe is a JSON object, such as {{\"kind\": \"river\", …}}", loaded.name);
  return own;
}

std::optional<std::string> text_at(const Json& recipe, const std::string& key) {
  const Json value = recipe.value(key, Json());
  if (value.is_null()) return std::nullopt;
  if (!value.is_string()) fail_key(key, "{} is not allowed; expected a string", excerpt(value));
  return value;
}

Json merge_layers(const Json& own, const std::vector<Override>& overrides, std::unique_ptr<Job>& job) {
  // What the user says outside any list decides the kind and the preset.
  Json said = own;
  for (const Override& change : overrides) {
    if (change.key.find_first_of("0123456789") == std::string::npos) change.apply(said);
  }
  Json preset = Json::object();
  if (const auto name = text_at(said, "preset")) preset = parse_json(find_preset(*name).text, *name);
  const std::string kind_name = text_at(said, "kind").value_or(preset.value("kind", ""));
  if (kind_name.empty()) fail_key("kind", "missing; give one of {}, or a preset", fmt::join(kind_names(), ", "));
  const Kind& kind = find_kind(kind_name);
  if (preset.value("kind", kind_name) != kind_name) {
    fail_key("preset", "{} is of kind {}, and the recipe of kind \"{}\"", excerpt(said["preset"]),
             excerpt(preset["kind"]), kind_name);
  }
  if (kind.adapt_preset != nullptr) kind.adapt_preset(said, preset);

  job = kind.make_job();
  Json merged = write_settings(binding_of(*job));
  merged.merge_patch(preset);
  merged.merge_patch(own);
  for (const Override& change : overrides) change.apply(merged);
  return merged;
}

}  // namespace

void LoadedJob::run(Context& context) const {
  in_recipe(name, [&] { job->run(context); });
}

LoadedJob load_job(const Recipe& recipe, Outputs outputs, bool draft) {
  LoadedJob loaded;
  loaded.name = recipe.source;
  const Json own = read_own_keys(loaded);
  const std::filesystem::path folder = loaded.file ? loaded.file->parent_path() : "";
  std::vector<Override> overrides;
  for (const std::string& assignment : recipe.overrides) overrides.emplace_back(assignment, folder);

  const Json merged = in_recipe(loaded.name, [&] { return merge_layers(own, overrides, loaded.job); });
  read_settings(merged, binding_of(*loaded.job), loaded.name, folder);
  CommonSettings& common = loaded.job->common;
  common.schema.reset();
  loaded.job->draft = draft;
  for (const OutputName& output : common.exports.outputs) {
    if (outputs == Outputs::all && !common.wants(output.name)) common.outputs.emplace_back(output.name);
  }
  in_recipe(loaded.name, [&] {
    loaded.plan = loaded.job->prepare();
    std::erase_if(loaded.plan.images, [&](const ImageOutput& output) { return !common.wants(output.name); });
    std::erase_if(loaded.plan.files, [&](const FileOutput& output) { return !common.wants(output.name); });
    fit_to_target(loaded.plan, common, loaded.job->notes);
  });
  return loaded;
}

std::string validate(const Recipe& recipe) { return format_json(write_settings(binding_of(*load_job(recipe).job))); }

}  // namespace riffle
