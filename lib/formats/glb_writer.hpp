#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/engine_space.hpp"
#include "core/vector.hpp"

namespace riffle {

/// Triangles of water. Vectors are east, north and up, and each list but `triangles` has an item for every vertex.
struct WaterMesh {
  struct Scalars {
    std::string name;  // as glTF wants an application's own: "_DEPTH"
    std::vector<float> values;
  };

  std::array<double, 3> origin{};  // what the positions are relative to
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
  std::vector<Vec2> uvs;    // into the bake's maps, with v = 0 at a file's first row
  std::vector<Vec2> flows;  // m/s; may be empty
  std::vector<Scalars> scalars;
  std::vector<std::array<std::uint32_t, 3>> triangles;  // counter-clockwise from above
};

/// A binary glTF file, which the importer of `space` turns into that engine's own east, north and up.
std::string encode_glb(const WaterMesh& mesh, Space space);

}  // namespace riffle
