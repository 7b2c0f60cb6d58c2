#pragma once

#include "bake/river/terrain.hpp"

// The ground and the roofs, which `rainfall` and `puddles` read with the same keys.
namespace riffle {

struct SceneSettings {
  std::optional<TerrainSettings> terrain;
  std::vector<ObstacleSettings> obstacles;
  std::optional<double> cell_size;

  void describe(Fields& fields);
};

struct RainScene {
  Placement place;
  double datum = 0;
  Plane ground;  // above the datum; a wall where there is no data
  Plane roofs;   // the top of the meshes over each cell and the cells next to it, or `no_roof`

  static constexpr float no_roof = -1e9F;
};

/// Without a terrain the ground is level at 0: on `bare`, widened to hold the meshes if `grows`.
RainScene read_scene(SceneSettings& settings, const Placement& bare, bool grows, std::vector<InputPath>& inputs,
                     std::vector<std::string>& notes);

}  // namespace riffle
