#pragma once

#include <riffle/error.hpp>
#include <riffle/recipe.hpp>

#include "bake/job.hpp"
#include "recipe/layers.hpp"

namespace riffle {

/// Runs `work`, and names the recipe in any input error.
template <class Work>
auto in_recipe(const std::string& name, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (error.cause() != Cause::input) throw;
    throw Error(Cause::input, name + ": " + error.what(), error.key());
  }
}

/// What the user wrote, before it is merged over the defaults and the preset.
struct WrittenRecipe {
  std::string name;                          // for messages
  std::vector<std::filesystem::path> files;  // that it was read from; none for a preset
  std::filesystem::path folder;              // where the merged recipe's paths start
  std::vector<Layer> layers;                 // the last wins
};

/// A file's path starts at `folder`.
WrittenRecipe read_recipe(const Recipe& recipe, const std::filesystem::path& folder = {});

/// The recipe's preset, less what the user's keys make meaningless, or else an object with only its `kind`.
Json base_of(const WrittenRecipe& recipe);

/// Defaults, preset and layers as one document, which is not yet checked. No input is opened.
Json merge_recipe(const WrittenRecipe& recipe);

const PathKeys& path_keys(const Kind& kind);

/// A recipe that has been read and prepared.
struct LoadedJob {
  std::unique_ptr<Job> job;
  Plan plan;
  std::string name;

  /// Runs the job, and names the recipe in any error about it.
  void run(Context& context) const;
};

enum class Outputs { named, all };

/// Merges the recipe, reads the result strictly, and prepares the job.
LoadedJob load_job(const WrittenRecipe& recipe, Outputs outputs = Outputs::named, bool draft = false);
LoadedJob load_job(const Recipe& recipe, Outputs outputs = Outputs::named, bool draft = false);

/// As the public `validate`, with the notes that a bake of one recipe would begin with.
std::string validate(const Recipe& recipe, std::vector<std::string>& notes);

}  // namespace riffle
