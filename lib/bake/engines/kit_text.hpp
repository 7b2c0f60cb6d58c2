#pragma once

#include <filesystem>
#include <functional>

#include "bake/engines/kits.hpp"
#include "bake/settings.hpp"
#include "recipe/json.hpp"

// Fills a kit's templates from a bake's manifest.
namespace riffle {

/// Of the files that Riffle owns.
std::vector<std::string> kit_file_names(Target target, bool has_material);

/// Calls `write(name, text)` for each of `owner`'s files. The engine's are those absent from `folder`.
void write_kit(const Json& manifest, Owner owner, const std::filesystem::path& folder,
               const std::function<void(const std::string&, const std::string&)>& write);

/// Of the files that the engine owns.
std::vector<std::string> import_file_names(const Json& manifest);

/// Writes into `staging` the import files that `folder` lacks, and returns their names. They are the engine's from then
/// on, so no manifest lists them.
std::vector<std::string> stage_import_files(const Json& manifest, const std::filesystem::path& folder,
                                            const std::filesystem::path& staging);

}  // namespace riffle
