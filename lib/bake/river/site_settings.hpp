#pragma once

#include "core/placement.hpp"
#include "recipe/fields.hpp"
#include "river/landscapes.hpp"

namespace riffle {

enum class Nodata { wall, drain };
constexpr std::array<std::string_view, 2> names(Nodata /*nodata*/) { return {"wall", "drain"}; }

struct TerrainSettings {
  std::optional<InputPath> path;
  std::optional<river::Landscape> builtin;
  std::optional<double> cell_size;
  std::optional<Point> origin;
  std::optional<std::array<double, 2>> height_range;
  Nodata nodata = Nodata::wall;
  std::optional<double> nodata_value;

  void describe(Fields& fields);
};

struct RoughnessMap {
  InputPath path;
  std::optional<std::array<double, 2>> range;

  void describe(Fields& fields);
};

enum class UpAxis { y, z };
constexpr std::array<std::string_view, 2> names(UpAxis /*axis*/) { return {"y", "z"}; }

struct ObstacleSettings {
  InputPath path;
  UpAxis up = UpAxis::y;
  std::array<double, 3> position{};
  double rotation = 0;
  std::variant<double, std::array<double, 3>> scale = 1.0;

  void describe(Fields& fields);
  [[nodiscard]] river::Solid place(const Mesh& mesh) const;
};

/// The ground that a river runs over, and the grids laid on it.
struct SiteSettings {
  TerrainSettings terrain;
  std::optional<std::array<double, 4>> region;
  std::optional<double> cell_size;
  std::optional<double> map_cell_size;
  std::variant<double, RoughnessMap> roughness = 0.035;
  std::vector<ObstacleSettings> obstacles;

  void describe(Fields& fields);
};

}  // namespace riffle
