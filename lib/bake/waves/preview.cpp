#include "bake/waves/preview.hpp"

#include "bake/preview_output.hpp"
#include "bake/waves/sea_motion.hpp"

namespace riffle {
namespace {

/// The picture shows no more of a tile than this, so a larger one loses its shortest plane waves.
constexpr int finest_tile = 512;

waves::Sea coarsened(waves::Sea sea) {
  sea.tile.resolution = std::min(sea.tile.resolution, finest_tile);
  for (waves::FittedLayer& layer : sea.layers) {
    std::erase_if(layer.modes, [&](const waves::Mode& mode) {
      return square(mode.east) + square(mode.north) > square(sea.tile.most_waves());
    });
  }
  return sea;
}

}  // namespace

void write_sea_preview(Context& context, const waves::Sea& full, const waves::WhitecapSettings& foam,
                       const preview::SeaViewSettings& settings) {
  const waves::Sea sea = coarsened(full);
  const Loop loop{sea.tile.seconds, std::clamp(static_cast<int>(15 * sea.tile.seconds), 12, 90)};
  Compute on_cpu;
  const SeaMotion motion(on_cpu, sea.layers, sea.tile, loop);
  Whitecaps whitecaps(on_cpu, motion, foam);
  const preview::SeaScene scene(settings, sea.tile.size, range_of(motion.displacement(0)[2]).magnitude());
  const auto surface_at = [&](int frame) {
    const Image displacement = motion.displacement(frame);
    const waves::Derivatives slopes = motion.slopes(displacement);
    return preview::SeaSurface(displacement, slopes.normal, whitecaps.next(frame, slopes.strain));
  };
  const preview::SeaSurface first = surface_at(0);
  write_preview_still(context.sink, scene.render(first, still_size(context).width, still_size(context).height));
  write_preview_animation(context, loop, [&](int frame) {
    return frame == 0 ? scene.render(first, 640, 360) : scene.render(surface_at(frame), 640, 360);
  });
}

}  // namespace riffle
