#pragma once

#include <filesystem>
#include <riffle/bake.hpp>

#include "bake/output.hpp"

// A target's ready water: a mesh for each tile, and a material that plays the bake's maps on it.
namespace riffle {

/// Where the target and the outputs allow a material, adds the flipbooks that it needs to the plan.
void plan_material(Plan& plan, const CommonSettings& common, std::vector<std::string>& notes);

/// What `write_engine_files` may write, each with the most bytes that it can take.
std::vector<BakedFile> planned_engine_files(const Plan& plan, const CommonSettings& common);

/// Writes the meshes, shaders and scripts beside the images in `folder`, and adds the output `engine` and any
/// `material` to their manifest.
void write_engine_files(const Plan& plan, const CommonSettings& common, const std::filesystem::path& folder,
                        Json& manifest);

}  // namespace riffle
