#include "bake/rain/scene.hpp"

#include "core/fail.hpp"
#include "core/filters.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"

namespace riffle {
namespace {

constexpr double longest_scene_side = 16384;  // cells
constexpr double bytes_per_cell = 200;        // for puddles on ground that is all pits

/// A square grid with as many cells as `bare`, around the meshes and a margin.
Placement around(const std::vector<river::Solid>& solids, const Placement& bare) {
  Bounds bounds;
  for (const river::Solid& solid : solids) bounds.add(bounds_of(solid.mesh->vertices, solid.to_world));
  const auto [low, high] = bounds;
  const double side = std::max({1.5 * (high[0] - low[0]), 1.5 * (high[1] - low[1]), bare.cell_size * bare.width});
  return {{(low[0] + high[0] - side) / 2, (low[1] + high[1] - side) / 2}, side / bare.width, bare.width, bare.width};
}

Placement with_cells(const Placement& ground, double cell_size) {
  const double width = std::round(ground.width * ground.cell_size / cell_size);
  const double height = std::round(ground.height * ground.cell_size / cell_size);
  const std::string what = fmt::format("{} m makes a grid of {} × {} cells", cell_size, width, height);
  if (std::min(width, height) < 2 || std::max(width, height) > longest_scene_side)
    fail_key("cell_size", "{}, and a side may have 2 to {}", what, longest_scene_side);
  under_key("cell_size",
            [&] { require_memory(width * height * bytes_per_cell, what + ", which", "use a larger size"); });
  return {ground.origin, cell_size, static_cast<int>(width), static_cast<int>(height)};
}

/// A mesh is sampled at cell centres, so its edge may reach into the next cell: that counts as roofed too.
Plane rasterise_roofs(const std::vector<river::Solid>& solids, const Obstacles& listed, const RainScene& scene,
                      std::vector<std::string>& notes) {
  Plane roofs(scene.place.width, scene.place.height, 1);
  roofs.fill(RainScene::no_roof);
  for (std::size_t index = 0; index < solids.size(); ++index) {
    const river::Footprint footprint = rasterise(solids[index], scene.place, scene.datum);
    if (index < listed.solids().size() && footprint.columns.empty() && notes.size() < 20) {
      notes.push_back(
          fmt::format("{} covers no cell; check its position and up, or lower cell_size", listed.name_of({index})));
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
  Obstacles obstacles(settings.obstacles, inputs);
  river::Scenery scenery;
  Terrain terrain{grows && !settings.obstacles.empty() ? around(obstacles.solids(), bare) : bare, 0, {}};
  if (settings.terrain && settings.terrain->builtin) {
    scenery = make_scenery(*settings.terrain->builtin);
    terrain = {scenery.place, range_of(scenery.ground).low, std::move(scenery.ground)};
    for_each_cell(terrain.place.width, terrain.place.height,
                  [&](int x, int y) { terrain.ground(x, y) -= static_cast<float>(terrain.datum); });
  } else if (settings.terrain) {
    terrain = under_key("terrain.path", [&] { return read_terrain(*settings.terrain, notes); });
    inputs.insert(inputs.begin(), *settings.terrain->path);
  }
  RainScene scene{
      with_cells(terrain.place, settings.cell_size.value_or(terrain.place.cell_size)), terrain.datum, {}, {}};
  scene.ground = settings.terrain ? terrain.on(scene.place) : Plane(scene.place.width, scene.place.height);
  obstacles.drop([&](Point point) { return settings.terrain ? terrain.at(point) : 0; });
  std::vector<river::Solid> solids = obstacles.solids();
  solids.insert(solids.end(), scenery.boulders.begin(), scenery.boulders.end());
  scene.roofs = rasterise_roofs(solids, obstacles, scene, notes);
  return scene;
}

}  // namespace riffle
