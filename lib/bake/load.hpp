#pragma once

#include <riffle/recipe.hpp>

#include "bake/job.hpp"

namespace riffle {

/// A recipe that has been read and prepared.
struct LoadedJob {
  std::unique_ptr<Job> job;
  Plan plan;
  std::optional<std::filesystem::path> file;  // none for a preset
  std::string name;

  /// Runs the job, and names the recipe in any error about it.
  void run(Context& context) const;
};

enum class Outputs { named, all };

/// Merges defaults, preset, file and overrides, reads the result strictly, and prepares the job.
LoadedJob load_job(const Recipe& recipe, Outputs outputs = Outputs::named, bool draft = false);

}  // namespace riffle
