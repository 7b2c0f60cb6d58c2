#include "bake/load.hpp"

#include <fmt/ranges.h>

#include <map>
#include <mutex>
#include <nlohmann/json.hpp>

#include "bake/batch/batch.hpp"
#include "bake/preview_output.hpp"
#include "bake/target_plan.hpp"
#include "core/fail.hpp"
#include "formats/file.hpp"
#include "recipe/reader.hpp"
#include "recipe/schema.hpp"

namespace riffle {
namespace {

constexpr double largest_recipe = 16e6;  // bytes

std::optional<std::string> text_at(const Json& recipe, const std::string& key) {
  const Json value = recipe.value(key, Json());
  if (value.is_null()) return std::nullopt;
  if (!value.is_string()) fail_key(key, "{} is not allowed; expected a string", excerpt(value));
  return value;
}

}  // namespace

const PathKeys& path_keys(const Kind& kind) {
  static std::mutex mutex;
  static std::map<std::string_view, PathKeys> known;
  const std::lock_guard lock(mutex);
  if (!known.contains(kind.name)) {
    const std::unique_ptr<Job> job = kind.make_job();
    known[kind.name] = path_keys_of(make_schema(binding_of(*job), ""));
  }
  return known[kind.name];
}

WrittenRecipe read_recipe(const Recipe& recipe, const std::filesystem::path& folder) {
  WrittenRecipe written{recipe.source, {}, folder, {}};
  // A file wins over a preset of the same name; a folder does not, since bakes are often named after presets.
  const std::filesystem::path file = folder / recipe.source;
  std::error_code ignored;
  if (recipe.source.find_first_of("./") == std::string::npos && !std::filesystem::is_regular_file(file, ignored)) {
    written.layers.emplace_back("", Json{{"preset", recipe.source}}, folder);
  } else {
    written = {file.string(), {file}, file.parent_path(), {}};
    if (has_extension(file, {".png", ".exr", ".tif", ".tiff", ".asc", ".raw", ".r16", ".r32"}))
      fail_input(R"({0} is no recipe. Write one that names it: {{"kind": "river", "terrain": {{"path": "{0}"}}}})",
                 written.name);
    Json own = parse_json(read_file(file, largest_recipe), written.name);
    if (!own.is_object()) fail_input("{}: a recipe is a JSON object, such as {{\"kind\": \"river\", …}}", written.name);
    if (own.contains("recipe") && own.value("format", Json()).is_number())
      fail_input("{} is a bake's manifest. Its key \"recipe\" is the recipe, and riffle check audits its folder",
                 written.name);
    written.layers.emplace_back("", std::move(own), written.folder);
  }
  for (const std::string& assignment : recipe.overrides) written.layers.emplace_back(assignment);
  return written;
}

Json base_of(const WrittenRecipe& recipe) {
  return in_recipe(recipe.name, [&] {
    // What the user says outside any list decides the kind and the preset.
    Json said = Json::object();
    for (const Layer& layer : recipe.layers) {
      if (said.empty() && layer.key.empty()) {
        said = *layer.value;
      } else if (layer.key.find_first_of("0123456789") == std::string::npos) {
        layer.apply(said);
      }
    }
    Json base = Json::object();
    if (const auto name = text_at(said, "preset")) base = parse_json(find_preset(*name).text, *name);
    const std::string kind = text_at(said, "kind").value_or(base.value("kind", ""));
    if (kind.empty()) fail_key("kind", "missing; give one of {}, or a preset", fmt::join(kind_names(), ", "));
    const auto adapt = kind == batch_kind ? nullptr : find_kind(kind).adapt_preset;
    if (base.value("kind", kind) != kind) {
      fail_key("preset", "{} is of kind {}, and the recipe of kind \"{}\"", excerpt(said["preset"]),
               excerpt(base["kind"]), kind);
    }
    if (adapt != nullptr) adapt(said, base);
    base["kind"] = kind;
    return base;
  });
}

Json merge_recipe(const WrittenRecipe& recipe) {
  const Json base = base_of(recipe);
  return in_recipe(recipe.name, [&] {
    if (base["kind"] == batch_kind)
      fail_key("kind", "a batch is not taken here, nor by another batch; give one of its jobs");
    const Kind& kind = find_kind(base["kind"].get<std::string>());
    Json merged = write_settings(binding_of(*kind.make_job()));
    merged.merge_patch(base);
    const auto is_path = [&](const std::string& key, const std::string& /*text*/) {
      return path_keys(kind).contains(key);
    };
    for (const Layer& layer : recipe.layers) layer.rebased(is_path, recipe.folder).apply(merged);
    merged["kind"] = kind.name;
    return merged;
  });
}

void LoadedJob::run(Context& context) const {
  in_recipe(name, [&] { job->run(context); });
}

LoadedJob load_job(const Recipe& recipe, Outputs outputs, bool draft) {
  return load_job(read_recipe(recipe), outputs, draft);
}

LoadedJob load_job(const WrittenRecipe& recipe, Outputs outputs, bool draft) {
  const Json merged = merge_recipe(recipe);
  LoadedJob loaded{find_kind(merged["kind"].get<std::string>()).make_job(), {}, recipe.name};
  read_settings(merged, binding_of(*loaded.job), loaded.name, recipe.folder);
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
    for (FileOutput& output : loaded.plan.files) {
      if (draft) std::erase(output.files, animation_file);
    }
    fit_to_target(loaded.plan, common, loaded.job->notes);
  });
  return loaded;
}

std::string validate(const Recipe& recipe, std::vector<std::string>& notes) {
  const WrittenRecipe written = read_recipe(recipe);
  if (is_batch(written)) return validate_batch(written);
  const LoadedJob loaded = load_job(written);
  notes = loaded.job->notes;
  return format_json(write_settings(binding_of(*loaded.job)));
}

std::string validate(const Recipe& recipe) {
  std::vector<std::string> notes;
  return validate(recipe, notes);
}

}  // namespace riffle
