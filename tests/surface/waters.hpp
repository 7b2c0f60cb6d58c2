#pragma once

#include <riffle/surface.hpp>

#include "support/terrain.hpp"

namespace riffle::test {

inline const std::string surface_outputs =
    R"("outputs": ["flow", "height", "depth", "amplitude", "modulation", "waves", "patches"])";

/// Bakes a 60 × 24 m reach with a rock in it, from 30 m east, with these further keys.
inline void bake_reach(const Workspace& here, const std::string& keys, const std::string& folder = "out") {
  here.bake(small_river(here) + R"(, "map_cell_size": 0.125, "region": [30, 0, 90, 24], "resolution": 32,
                                     "waves": {"amplitude": 0.15}, "loop": {"seconds": 4, "frames": 16}, )" +
                keys + "}",
            folder);
}

/// One Gerstner wave of 16 m and 1 m that runs east, with these further keys.
inline void bake_swell(const Workspace& here, const std::string& keys = "", const std::string& folder = "out") {
  here.bake(R"({"kind": "waves", "size": 32, "resolution": 128, "loop": {"seconds": 3.2, "frames": 64},
                "layers": [{"type": "gerstner", "wavelength": 16, "amplitude": 1, "direction": 0, "steepness": 1}],
                "outputs": ["displacement", "patches"])" +
                keys + "}",
            folder);
}

using Vertices = std::array<surface::Vertex, surface::patch_vertices>;

inline Vertices vertices_of(const surface::Moment& moment, const surface::Patch& patch, const surface::Vector3& eye) {
  Vertices vertices;
  moment.vertices(patch, eye, vertices);
  return vertices;
}

/// Calls `visit(column, row)` for each cell of the patch that is drawn.
template <class Visit>
void for_each_drawn_cell(const surface::Patch& patch, const Visit& visit) {
  for (int row = 0; row < 16; ++row) {
    for (int column = 0; column < 16; ++column) {
      if ((patch.quadrants >> (column / 8 + row / 8 * 2)) % 2 == 1) visit(column, row);
    }
  }
}

}  // namespace riffle::test
