#include "bake/river/preview.hpp"

#include "bake/preview_output.hpp"
#include "preview/flow_chart.hpp"
#include "preview/patterns.hpp"
#include "preview/river_scene.hpp"

namespace riffle {
namespace {

constexpr const char* flow_chart_file = "preview_flow.png";

/// A fine grid over the part of the map that the view sees, relative to the map's origin.
Placement seen_ground(const preview::View& view, const Placement& map, int cells) {
  Point low{1e30, 1e30};
  Point high{-1e30, -1e30};
  for (const int column : {0, view.columns() - 1}) {
    for (const int row : {0, view.rows() - 1}) {
      const Vec2 corner = view.position(column, row);
      const Point at{std::clamp<double>(corner.x, 0, map.width * map.cell_size),
                     std::clamp<double>(corner.y, 0, map.height * map.cell_size)};
      low = {std::min(low[0], at[0]), std::min(low[1], at[1])};
      high = {std::max(high[0], at[0]), std::max(high[1], at[1])};
    }
  }
  const double cell_size = std::max({high[0] - low[0], high[1] - low[1], map.cell_size}) / cells;
  return {low, cell_size, 1 + static_cast<int>((high[0] - low[0]) / cell_size),
          1 + static_cast<int>((high[1] - low[1]) / cell_size)};
}

}  // namespace

FileOutput plan_river_preview() { return plan_preview({flow_chart_file}); }

void write_river_preview(Context& context, const Site& site, const river::Model& model,
                         const preview::RiverCameraSettings& settings) {
  const Texture chart = preview::draw_flow_chart(model.water, is_draft(context) ? 700 : 1400);
  context.sink.write_file("preview", flow_chart_file, encode_png(chart));

  const preview::Camera camera = place_river_camera(model, settings);
  const preview::View large(camera, still_size(context).width, still_size(context).height);
  const Vec2 to_sun = camera.forward * 0.42F - large.right() * 0.62F;
  const preview::Daylight daylight(normalized({to_sun.x, to_sun.y, 0.72F}));
  const Placement local = seen_ground(large, model.water.place, is_draft(context) ? 500 : 1300);
  Placement world = local;
  for (int axis = 0; axis < 2; ++axis) world.origin[axis] += model.water.place.origin[axis];
  const auto scale = static_cast<float>(std::sqrt(model.octaves[0].wave.wavelength() / 3));
  const preview::Land land(local, without_nodata(site.ground_on(world)), without_nodata(site.bed_on(world)), daylight,
                           scale);
  const Plane lace = preview::make_lace();

  write_preview_still(context.sink, preview::RiverScene(model, land, daylight, lace, large).render(0, 1));
  if (is_draft(context)) return;
  const preview::RiverScene scene(model, land, daylight, lace, {camera, animation_size.width, animation_size.height});
  const Loop loop{model.loop.seconds, std::clamp(static_cast<int>(15 * model.loop.seconds), 8, 120)};
  write_preview_animation(context, loop, [&](int frame) { return scene.render(frame, loop.frames); });
}

}  // namespace riffle
