#pragma once

#include "formats/raster.hpp"
#include "recipe/fields.hpp"
#include "river/landscapes.hpp"

namespace riffle {

inline constexpr double finest_cell = 1e-3;  // m
inline constexpr double coarsest_cell = 1e4;

enum class Nodata { wall, drain };
constexpr std::array<std::string_view, 2> names(Nodata /*nodata*/) { return {"wall", "drain"}; }

struct RawSettings : RawLayout {
  void describe(Fields& fields);
};

struct UnrealLandscape {
  Triple location{};
  Triple scale{100, 100, 100};

  void describe(Fields& fields);
};

struct UnityTerrain {
  Triple position{};
  Triple size{};

  void describe(Fields& fields);
};

struct TerrainSettings {
  std::optional<InputPath> path;
  std::optional<river::Landscape> builtin;
  std::optional<double> cell_size;
  std::optional<Point> origin;
  std::optional<std::array<double, 2>> height_range;
  std::optional<double> height_scale;
  Nodata nodata = Nodata::wall;
  std::optional<double> nodata_value;
  std::optional<RawSettings> raw;
  std::optional<UnrealLandscape> unreal;
  std::optional<UnityTerrain> unity;

  void describe(Fields& fields);
};

/// Where a heightmap's samples lie, and what they measure.
struct TerrainFrame {
  Point origin;
  Point cell_size;
  std::array<double, 2> elevations;  // of the values 0 and 1
};

/// From the recipe and from what the file says. It fills in the settings that the file gave.
TerrainFrame frame_terrain(TerrainSettings& settings, const Raster& raster);

}  // namespace riffle
