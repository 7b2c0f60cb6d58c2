#pragma once

#include <filesystem>
#include <string>

#include "core/mesh.hpp"

namespace riffle {

struct MeshFile {
  Mesh mesh;  // in the file's own axes
  std::string format;
  std::vector<std::filesystem::path> companions;  // the other files that were read, relative to its folder
};

/// OBJ, glTF, GLB, or the surface of a VDB's level set, by the file's name. `grid` names a VDB's grid, or is empty.
MeshFile read_mesh(const std::filesystem::path& path, const std::string& grid = "");

bool is_mesh_file(const std::filesystem::path& path);

/// Materials are not read.
Mesh read_obj(const std::filesystem::path& path);

/// Every triangle of the default scene, placed by its nodes.
MeshFile read_gltf(const std::filesystem::path& path);

}  // namespace riffle
