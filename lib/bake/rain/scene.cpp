#include "bake/rain/scene.hpp"

#include <map>

#include "core/fail.hpp"
#include "core/filters.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "formats/obj.hpp"

namespace riffle {
namespace {

constexpr double longest_side = 16384;  // cells
constexpr double bytes_per_cell = 200;  // for puddles on ground that is all pits

std::vector<river::Solid> read_solids(const SceneSettings& settings, std::map<std::filesystem::path, Mesh>& meshes,
                                      std::vector<InputPath>& inputs) {
  std::vector<river::Solid> solids;
  for (const ObstacleSettings& obstacle : settings.obstacles) {
    const auto [mesh, is_new] = meshes.try_emplace(obstacle.path.file);
    if (is_new) {
      mesh->second =
          under_key(fmt::format("obstacles.{}.path", solids.size()), [&] { return read_obj(obstacle.path.file); });
      inputs.push_back(obstacle.path);
    }
    solids.push_back(obstacle.place(mesh->second));
  }
  return solids;
}

/// A square grid with as many cells as `bare`, around the meshes and a margin.
Placement around(const std::vector<river::Solid>& solids, const Placement& bare) {
  Point low{farthest, farthest};
  Point high{-farthest, -farthest};
  for (const river::Solid& solid : solids) {
    const double cosine = std::cos(radians(solid.rotation));
    const double sine = std::sin(radians(solid.rotation));
    for (const auto& vertex : solid.mesh->vertices) {
      const double east = vertex[0] * solid.scale[0];
      const double north = (solid.y_up ? -vertex[2] : vertex[1]) * solid.scale[1];
      const Point at{solid.position[0] + east * cosine - north * sine,
                     solid.position[1] + east * sine + north * cosine};
      low = {std::min(low[0], at[0]), std::min(low[1], at[1])};
      high = {std::max(high[0], at[0]), std::max(high[1], at[1])};
    }
  }
  const double side = std::max({1.5 * (high[0] - low[0]), 1.5 * (high[1] - low[1]), bare.cell_size * bare.width});
  return {{(low[0] + high[0] - side) / 2, (low[1] + high[1] - side) / 2}, side / bare.width, bare.width, bare.width};
}

Placement with_cells(const Placement& ground, double cell_size) {
  const double width = std::round(ground.width * ground.cell_size / cell_size);
  const double height = std::round(ground.height * ground.cell_size / cell_size);
  const std::string what = fmt::format("{} m makes a grid of {} × {} cells", cell_size, width, height);
  if (std::min(width, height) < 2 || std::max(width, height) > longest_side)
    fail_key("cell_size", "{}, and a side may have 2 to {}", what, longest_side);
  under_key("cell_size",
            [&] { require_memory(width * height * bytes_per_cell, what + ", which", "use a larger size"); });
  return {ground.origin, cell_size, static_cast<int>(width), static_cast<int>(height)};
}

/// A mesh is sampled at cell centres, so its edge may reach into the next cell: that counts as roofed too.
Plane rasterise_roofs(const std::vector<river::Solid>& solids, std::size_t listed, const RainScene& scene,
                      std::vector<std::string>& notes) {
  Plane roofs(scene.place.width, scene.place.height, 1);
  roofs.fill(RainScene::no_roof);
  for (std::size_t index = 0; index < solids.size(); ++index) {
    const river::Footprint footprint = rasterise(solids[index], scene.place, scene.datum);
    if (index < listed && footprint.columns.empty()) {
      notes.push_back(fmt::format("obstacle {} covers no cell; check its position and up, or lower cell_size", index));
    }
    for (const river::Column& column : footprint.columns) {
      for (int near = 0; near < 9; ++near) {
        float& roof = roofs(column.cell.x + near % 3 - 1, column.cell.y + near / 3 - 1);
        roof = std::max(roof, column.top);
      }
    }
  }
  return roofs;
}

}  // namespace

void SceneSettings::describe(Fields& fields) {
  fields.add("terrain", terrain, "The ground, as for a river.");
  fields.add("obstacles", obstacles, "Buildings, roofs and whatever else keeps rain off the ground.");
  fields.add("cell_size", cell_size, "Of the maps. By default the terrain's, or what `resolution` gives.")
      .unit("m")
      .within(1e-5, 1e7);
}

RainScene read_scene(SceneSettings& settings, const Placement& bare, bool grows, std::vector<InputPath>& inputs,
                     std::vector<std::string>& notes) {
  std::map<std::filesystem::path, Mesh> meshes;
  std::vector<river::Solid> solids = read_solids(settings, meshes, inputs);
  river::Scenery scenery;
  Terrain terrain{grows && !solids.empty() ? around(solids, bare) : bare, 0, {}};
  if (settings.terrain && settings.terrain->builtin) {
    scenery = make_scenery(*settings.terrain->builtin);
    terrain = {scenery.place, range_of(scenery.ground).low, std::move(scenery.ground)};
    for_each_cell(terrain.place.width, terrain.place.height,
                  [&](int x, int y) { terrain.ground(x, y) -= static_cast<float>(terrain.datum); });
    solids.insert(solids.end(), scenery.boulders.begin(), scenery.boulders.end());
  } else if (settings.terrain) {
    terrain = under_key("terrain.path", [&] { return read_terrain(*settings.terrain, notes); });
    inputs.insert(inputs.begin(), *settings.terrain->path);
  }
  RainScene scene{
      with_cells(terrain.place, settings.cell_size.value_or(terrain.place.cell_size)), terrain.datum, {}, {}};
  scene.ground = settings.terrain ? terrain.on(scene.place) : Plane(scene.place.width, scene.place.height);
  scene.roofs = rasterise_roofs(solids, settings.obstacles.size(), scene, notes);
  return scene;
}

}  // namespace riffle
