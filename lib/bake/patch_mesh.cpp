#include "bake/patch_mesh.hpp"

#include <bit>
#include <unordered_map>

#include "core/machine.hpp"
#include "core/parallel.hpp"

namespace riffle {

using surface::patch_cells;

WaterMesh mesh_patches(const surface::Water& water, const surface::Moment& moment,
                       std::span<const surface::Patch> patches, const surface::Vector3& eye) {
  constexpr double bytes_per_vertex = 250;  // here, in the table, and in the file's copies
  require_memory(bytes_per_vertex * surface::patch_vertices * static_cast<double>(patches.size()), "the mesh",
                 "narrow the view");
  std::vector<std::array<surface::Vertex, surface::patch_vertices>> placed(patches.size());
  parallel_for(static_cast<int>(patches.size()),
               [&](int index) { moment.vertices(patches[index], eye, placed[index]); });

  WaterMesh mesh;
  mesh.origin = water.origin();
  mesh.scalars = {{"_LEVEL", {}}};
  const surface::Vector2 extent = water.extent();
  // Vertices that rest at the same place are drawn at the same place, to the bit.
  std::unordered_map<std::uint64_t, std::uint32_t> welded(patches.size() * surface::patch_vertices);
  for (std::size_t index = 0; index < patches.size(); ++index) {
    const auto vertex = [&](int x, int y) {
      const auto& [position, normal, rest] = placed[index][y * (patch_cells + 1) + x];
      const auto [entry, is_new] = welded.try_emplace(std::bit_cast<std::uint64_t>(rest), mesh.positions.size());
      if (is_new) {
        mesh.positions.push_back({position[0], position[1], position[2]});
        mesh.normals.push_back({normal[0], normal[1], normal[2]});
        mesh.uvs.push_back({static_cast<float>(rest[0] / extent[0]), static_cast<float>(1 - rest[1] / extent[1])});
        mesh.scalars[0].values.push_back(static_cast<float>(patches[index].level));
      }
      return entry->second;
    };
    const auto add = [&](const std::array<std::uint32_t, 3>& corners) {
      if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0])
        mesh.triangles.push_back(corners);
    };
    for (int y = 0; y < patch_cells; ++y) {
      for (int x = 0; x < patch_cells; ++x) {
        const int quadrant = 2 * x / patch_cells + 2 * (2 * y / patch_cells);
        if ((patches[index].quadrants >> quadrant) % 2 == 0) continue;
        add({vertex(x, y), vertex(x + 1, y), vertex(x + 1, y + 1)});
        add({vertex(x, y), vertex(x + 1, y + 1), vertex(x, y + 1)});
      }
    }
  }
  return mesh;
}

}  // namespace riffle
