#include "bake/river/ground.hpp"

#include "core/fail.hpp"
#include "core/parallel.hpp"

namespace riffle {

Ground::Ground(SiteSettings& settings, bool draft, std::vector<InputPath>& inputs, std::vector<std::string>& notes)
    : carves_(settings.carve) {
  if (settings.terrain && settings.terrain->builtin) {
    river::Scenery scenery = make_scenery(*settings.terrain->builtin);
    terrain_ = {scenery.place, 0, std::move(scenery.ground)};
    boulder_shapes_ = std::move(scenery.shapes);
    boulders = std::move(scenery.boulders);
  } else if (settings.terrain) {
    terrain_ = under_key("terrain.path", [&] { return read_terrain(*settings.terrain, notes); });
    inputs.insert(inputs.begin(), *settings.terrain->path);
  } else if (settings.splines.empty() && !settings.flip && !settings.base_mesh) {
    fail_key("terrain", "missing; give one, or splines, a flip simulation or a base_mesh");
  }

  if (!settings.splines.empty()) {
    const river::GroundProbe probe = [&](Point point) { return terrain_.at(point); };
    channels.emplace(trace_channels(settings.splines, probe), settings.bank_slope, probe);
    if (!settings.terrain) {
      const Placement place = channels->surround(settings.cell_size);
      require_grid_fits(place.width, place.height, place.cell_size, 130, "cell_size");
      const double datum = channels->lowest_bed();
      terrain_ = {place, datum, channels->make_ground(place, datum)};
    }
  }

  if (settings.flip)
    water = under_key("flip.path", [&] { return read_flip(*settings.flip, settings.cell_size, draft, inputs); });
  if (settings.base_mesh)
    water =
        under_key("base_mesh.path", [&] { return read_base_mesh(*settings.base_mesh, settings.cell_size, inputs); });
  if (!water) return;
  if (!settings.terrain) terrain_ = make_bed(*water);
  const auto lift = static_cast<float>(std::exchange(water->datum, datum()) - datum());
  Plane& height = water->sheet.height;
  for_each_cell(height.width(), height.height(), [&](int x, int y) { height(x, y) += lift; });
}

Plane Ground::on(const Placement& grid) const {
  Plane ground = terrain_.on(grid);
  if (channels && carves_) channels->carve(grid, datum(), ground);
  return ground;
}

}  // namespace riffle
