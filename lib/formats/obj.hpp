#pragma once

#include <filesystem>

#include "core/mesh.hpp"

namespace riffle {

/// The faces of a Wavefront OBJ file, in its own axes. Materials are not read.
Mesh read_obj(const std::filesystem::path& path);

}  // namespace riffle
