#pragma once

#include <filesystem>
#include <string>

namespace riffle {

/// How an input file is understood, as a JSON object: a heightmap, an image, a mesh, a VDB, a CSV or a recipe.
/// `raw_layout` is a JSON object with the keys of a recipe's `terrain.raw`.
std::string inspect(const std::filesystem::path& file, const std::string& raw_layout = "{}");

}  // namespace riffle
