#pragma once

#include <riffle/bake.hpp>

#include "bake/load.hpp"

// A batch is other recipes, each baked into a folder of its own. With their index they make a library.
namespace riffle {

inline constexpr const char* batch_kind = "batch";

struct BatchJob {
  std::string name;
  std::string source;         // a recipe's file or a preset, that the job builds on; may be empty
  Layer defaults;             // under the source; its folder is the batch's
  std::vector<Layer> layers;  // over the source
  std::vector<Layer> swept;   // over all

  /// Reads the source.
  [[nodiscard]] WrittenRecipe recipe() const;
};

struct Batch {
  std::shared_ptr<const Json> document;  // merged, and less `memory`, which changes no result
  std::vector<BatchJob> jobs;
  double memory = 0;  // bytes; 0 where the recipe does not say
};

bool is_batch(const WrittenRecipe& recipe);

/// Checks the batch's own keys and spells its sweeps out. The jobs' recipes are not read.
Batch read_batch(const WrittenRecipe& recipe);

Json batch_schema();

/// Validates every job, and throws their faults at once.
std::string validate_batch(const WrittenRecipe& recipe);

BakeResult bake_batch(const WrittenRecipe& recipe, const std::filesystem::path& folder, const BakeOptions& options);

}  // namespace riffle
