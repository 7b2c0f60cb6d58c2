#include "formats/mesh_file.hpp"

#include "core/fail.hpp"
#include "formats/file.hpp"
#include "formats/volume.hpp"

namespace riffle {

bool is_mesh_file(const std::filesystem::path& path) { return has_extension(path, {".obj", ".gltf", ".glb"}); }

MeshFile read_mesh(const std::filesystem::path& path, const std::string& grid) {
  if (has_extension(path, {".gltf", ".glb"})) return read_gltf(path);
  if (has_extension(path, {".fbx", ".usd", ".usda", ".usdc", ".usdz", ".blend", ".abc", ".stl", ".ply"}))
    fail_input("{}: this format is not read; export the mesh as glTF or OBJ", path.string());
  if (!has_extension(path, {".vdb"})) return {read_obj(path), "OBJ", {}};

  const Volume volume = read_volume(path);
  const VolumeGrid& surface = find_surface(volume, grid, path);
  Mesh mesh = surface.contour(is_fog(surface) ? fog_surface : 0);
  if (mesh.faces.empty())
    fail_input("{}: the grid \"{}\" has no surface; a level set is negative inside", path.string(), surface.name);
  return {std::move(mesh), "VDB", {}};
}

}  // namespace riffle
