#include <nlohmann/json.hpp>

#include "bake/batch/batch.hpp"
#include "bake/batch/library.hpp"
#include "bake/manifest.hpp"
#include "core/fail.hpp"
#include "recipe/reader.hpp"

namespace riffle {
namespace {

namespace fs = std::filesystem;

constexpr double most_jobs = 100'000;
constexpr std::size_t longest_name = 200;  // bytes
constexpr double least_memory = 0.001;     // GB
constexpr double most_memory = 1e6;

constexpr std::array<std::string_view, 7> own_keys{"$schema", "kind", "preset", "jobs", "defaults", "sweep", "memory"};
constexpr std::array<std::string_view, 9> common_keys{"seed",   "target", "outputs",    "format", "layout",
                                                      "gutter", "loop",   "resolution", "export"};

bool is_path(const std::string& key, const std::string& text) {
  if (key.starts_with("jobs.") && (key.ends_with(".recipe") || std::ranges::count(key, '.') == 1))
    return text.find_first_of("./") != std::string::npos;
  return std::ranges::any_of(kinds(), [&](const Kind& kind) {
    return std::ranges::any_of(path_keys(kind), [&](const std::string& known) {
      return key.ends_with("." + known) || key.ends_with("." + known + ".N");
    });
  });
}

/// So that a later layer can change a job that only named its recipe.
void spell_out_jobs(Json& document) {
  if (!document.contains("jobs") || !document["jobs"].is_object()) return;
  for (Json& job : document["jobs"]) {
    if (job.is_string()) job = Json{{"recipe", job}};
  }
}

/// Removes `key` from `parent`, and returns the object that it held.
Json take_object(Json& parent, const char* key, const std::string& path) {
  Json value = parent.value(key, Json());
  parent.erase(key);
  if (!value.is_null() && !value.is_object()) fail_key(path, "{} is not allowed; expected an object", excerpt(value));
  return value.is_null() ? Json::object() : value;
}

/// One key of a sweep, with a layer and a word for each of its values.
using Axis = std::vector<std::pair<Layer, std::string>>;

std::string word_for(const Json& value, std::size_t index) {
  const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
  const bool is_word = std::ranges::all_of(text, [](unsigned char letter) {
    return (letter < 128 && std::isalnum(letter) != 0) || letter == '.' || letter == '-' || letter == '_';
  });
  return is_word && !text.empty() && text.size() <= 32 ? text : std::to_string(index + 1);
}

/// A later sweep of a key replaces an earlier one.
void add_axes(const Json& sweep, const std::string& key, const std::string& path, const fs::path& folder,
              std::vector<Axis>& axes) {
  if (sweep.is_object()) {
    for (const auto& item : sweep.items())
      add_axes(item.value(), key.empty() ? item.key() : key + "." + item.key(), path, folder, axes);
    return;
  }
  if (!sweep.is_array() || sweep.empty() || key.empty())
    fail_key(path + "." + key, "{} is not allowed; expected a key with a list of its values", excerpt(sweep));
  std::erase_if(axes, [&](const Axis& axis) { return axis[0].first.key == key; });
  Axis& axis = axes.emplace_back();
  for (const Json& value : sweep) axis.emplace_back(Layer(key, value, folder), word_for(value, axis.size()));
}

/// A key's last part, where that tells it from the other keys.
std::string short_name(const std::string& key, std::span<const Axis> axes) {
  const auto last_part = [](const std::string& whole) { return whole.substr(whole.rfind('.') + 1); };
  const std::string last = last_part(key);
  const auto alike = std::ranges::count(axes, last, [&](const Axis& axis) { return last_part(axis[0].first.key); });
  return alike == 1 && last.find_first_not_of("0123456789") != std::string::npos ? last : key;
}

void add_swept(const BatchJob& job, std::span<const Axis> axes, std::vector<BatchJob>& jobs) {
  if (job.swept.size() == axes.size()) return jobs.push_back(job);
  for (const auto& [layer, word] : axes[job.swept.size()]) {
    BatchJob varied = job;
    varied.name += fmt::format("{}{}-{}", job.name.empty() ? "" : "_", short_name(layer.key, axes), word);
    varied.swept.push_back(layer);
    add_swept(varied, axes, jobs);
  }
}

void require_good_names(const std::vector<BatchJob>& jobs) {
  std::set<std::string> seen;
  for (const BatchJob& job : jobs) {
    std::string name = job.name;
    const auto is_control = [](unsigned char letter) { return letter < ' ' || letter == 127 || letter == '\\'; };
    if (!is_plain_name(name) || name.size() > longest_name || std::ranges::any_of(name, is_control)) {
      fail_key("jobs", "{} cannot name a folder; use 1 to {} bytes, with no leading dot, slash or control character",
               excerpt(name), longest_name);
    }
    // A library may be copied to a disk that does not tell cases apart.
    for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    if (is_library_file(name))
      fail_key("jobs", "{} names one of the library's own files; rename it", excerpt(job.name));
    if (!seen.insert(name).second)
      fail_key("jobs", "two jobs would share the folder {}; rename one, or drop a repeated value", excerpt(job.name));
  }
}

Batch spell_out(Json document, const std::vector<Layer>& for_all, const fs::path& folder) {
  Batch batch;
  if (const Json memory = document.value("memory", Json()); !memory.is_null()) {
    if (!memory.is_number() || memory < least_memory || memory > most_memory)
      fail_key("memory", "{} is not allowed; give {} to {} GB", excerpt(memory), least_memory, most_memory);
    batch.memory = 1e9 * memory.get<double>();
  }
  document.erase("memory");
  document.erase("$schema");
  batch.document = std::make_shared<const Json>(document);

  Json jobs = take_object(document, "jobs", "jobs");
  Json shared = take_object(document, "defaults", "defaults");
  std::vector<Axis> shared_axes;
  add_axes(take_object(document, "sweep", "sweep"), "", "sweep", folder, shared_axes);
  for (const auto& item : document.items()) {
    if (std::ranges::count(common_keys, item.key()) > 0) {
      shared[item.key()].merge_patch(item.value());
    } else if (std::ranges::count(own_keys, item.key()) == 0) {
      fail_key(item.key(), "unknown key; {}. What the jobs share goes into defaults", suggest(item.key(), own_keys));
    }
  }
  if (jobs.empty() && shared_axes.empty())
    fail_key("jobs", R"(missing; give each a name and a recipe, as {{"jobs": {{"calm": "pond"}}}})");
  if (jobs.empty()) jobs[""] = Json::object();

  const Layer defaults("", std::move(shared), folder);
  for (const auto& item : jobs.items()) {
    const std::string path = "jobs." + item.key();
    Json& own = item.value();
    if (own.is_null()) continue;
    if (!own.is_object() || !own.value("recipe", Json("")).is_string())
      fail_key(path, "{} is not allowed; expected a recipe, its file's path, or a preset's name", excerpt(own));
    BatchJob job{item.key(), own.value("recipe", ""), defaults, {}, {}};
    own.erase("recipe");
    std::vector<Axis> axes = shared_axes;
    add_axes(take_object(own, "sweep", path + ".sweep"), "", path + ".sweep", folder, axes);
    job.layers.emplace_back("", std::move(own), folder);
    job.layers.insert(job.layers.end(), for_all.begin(), for_all.end());
    double count = 1;
    for (const Axis& axis : axes) {
      count *= static_cast<double>(axis.size());
      if (const std::string& key = axis[0].first.key; std::ranges::count(for_all, key, &Layer::key) > 0)
        fail_key(key, "the batch sweeps it, so --set cannot fix it; set sweep.{} instead", key);
    }
    if (count + static_cast<double>(batch.jobs.size()) > most_jobs)
      fail_key("sweep", "it makes more than {} jobs; split the batch", most_jobs);
    add_swept(job, axes, batch.jobs);
  }
  require_good_names(batch.jobs);
  return batch;
}

}  // namespace

WrittenRecipe BatchJob::recipe() const {
  WrittenRecipe written =
      source.empty() ? WrittenRecipe{{}, {}, defaults.folder, {}} : read_recipe({source, {}}, defaults.folder);
  if (written.files.empty()) written.name = name;
  written.layers.insert(written.layers.begin(), defaults);
  written.layers.insert(written.layers.end(), layers.begin(), layers.end());
  written.layers.insert(written.layers.end(), swept.begin(), swept.end());
  return written;
}

bool is_batch(const WrittenRecipe& recipe) { return base_of(recipe)["kind"] == batch_kind; }

Batch read_batch(const WrittenRecipe& recipe) {
  Json document = base_of(recipe);
  std::vector<Layer> for_all;
  return in_recipe(recipe.name, [&] {
    for (const Layer& layer : recipe.layers) {
      if (!layer.key.empty() && std::ranges::count(own_keys, layer.key.substr(0, layer.key.find('.'))) == 0) {
        for_all.push_back(layer);
      } else if (document.size() == 1 && layer.key.empty()) {
        // Not merged, so that its nulls reach the jobs.
        document.update(*layer.rebased(is_path, recipe.folder).value);
      } else {
        layer.rebased(is_path, recipe.folder).apply(document);
      }
      spell_out_jobs(document);
    }
    return spell_out(std::move(document), for_all, recipe.folder);
  });
}

Json batch_schema() {
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
              {"title", "Riffle batch recipe"},
              {"type", "object"},
              {"additionalProperties", false}};
  const auto add = [&](std::string_view key, const char* help, const Json& shape) {
    Json& property = schema["properties"][std::string(key)] = {{"description", help}};
    property.update(shape);
  };
  const Json text{{"type", "string"}};
  const Json object{{"type", "object"}};
  add("$schema", "For editors; Riffle does not read it.", text);
  add("kind", "What to bake. A `preset` implies it.", {{"enum", {batch_kind}}});
  add("preset", "A built-in batch that this one changes.", text);
  add("jobs",
      "Each job's name, with its recipe: a file's path, a preset's name or an object. An object may build on a "
      "`recipe`, and have a `sweep` of its own.",
      {{"type", "object"}, {"additionalProperties", {{"type", {"string", "object", "null"}}}}});
  add("defaults", "Keys for every job that does not state them.", object);
  add("sweep", "Keys, each with a list of values. Every job is baked for every combination.",
      {{"type", "object"}, {"additionalProperties", {{"type", {"array", "object"}}}}});
  add("memory", "What the running jobs may take together. By default three quarters of the machine's.",
      {{"x-unit", "GB"}, {"type", "number"}, {"minimum", least_memory}, {"maximum", most_memory}});
  for (const std::string_view key : common_keys) {
    const char* type = key == "outputs"                                          ? "array"
                       : key == "loop" || key == "export"                        ? "object"
                       : key == "seed" || key == "gutter" || key == "resolution" ? "integer"
                                                                                 : "string";
    add(key, "The same as under `defaults`.", {{"type", type}});
  }
  return schema;
}

}  // namespace riffle
