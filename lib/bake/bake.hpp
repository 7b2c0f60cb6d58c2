#pragma once

#include <riffle/bake.hpp>

#include "bake/load.hpp"

namespace riffle {

/// Told of bytes that a job is about to take. It may throw, and is never called once the job has begun to write.
using MemoryClaim = std::function<void(double bytes)>;

/// Bakes a recipe of any kind but `batch`, unless `folder` holds it already.
BakeResult bake_job(const WrittenRecipe& recipe, const std::filesystem::path& folder, const BakeOptions& options,
                    const MemoryClaim& claim);

/// Whether `folder` was last baked from this recipe and these inputs. Its files are not read.
bool is_current(const WrittenRecipe& recipe, const std::filesystem::path& folder, const BakeOptions& options);

/// The standard exception that is being handled, as an `Error`.
Error current_error();

}  // namespace riffle
