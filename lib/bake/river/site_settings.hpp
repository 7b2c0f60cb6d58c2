#pragma once

#include "bake/river/obstacle_files.hpp"
#include "bake/river/terrain_settings.hpp"
#include "river/splines.hpp"

namespace riffle {

struct RoughnessMap {
  InputPath path;
  std::optional<std::array<double, 2>> range;

  void describe(Fields& fields);
};

struct FlipSettings {
  InputPath path;
  std::optional<std::array<int, 2>> frames;
  std::optional<std::string> surface;
  std::optional<std::string> velocity;
  double velocity_scale = 1;
  Pose pose;

  void describe(Fields& fields);
};

struct BaseMeshSettings {
  InputPath path;
  double speed = 0;
  double depth = 1;
  bool srgb = false;
  Pose pose;

  void describe(Fields& fields);
};

/// The ground that a river runs over, the grids laid on it, and any water that is given in place of a solve.
struct SiteSettings {
  std::optional<TerrainSettings> terrain;
  std::optional<std::array<double, 4>> region;
  std::optional<double> cell_size;
  std::optional<double> map_cell_size;
  std::variant<double, RoughnessMap> roughness = 0.035;
  std::vector<ObstacleSettings> obstacles;
  std::vector<river::Spline> splines;
  bool carve = true;
  double bank_slope = 0.6;
  std::optional<FlipSettings> flip;
  std::optional<BaseMeshSettings> base_mesh;

  void describe(Fields& fields);
};

}  // namespace riffle
