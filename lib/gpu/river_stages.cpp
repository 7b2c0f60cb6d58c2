#include "gpu/river_stages.hpp"

#include <utility>

namespace riffle::gpu {
namespace {

constexpr Stage foam_stage{"foam", "1", 3e-4, "rounding in a streamline's path grows as it passes eddies and rocks",
                           1e-3};
constexpr Stage advection_stage{"advection", "m", 1e-3,
                                "a position hundreds of tiles from the origin rounds by 1e-4 of a tile"};

}  // namespace

Plane carry_foam(Compute& compute, const river::FoamTransport& transport) {
  const auto on_gpu = [&](Device& device) {
    const auto [origin, cell_size, width, height] = transport.water->place;
    struct {
      int width, height;
      float cell_size, seconds, decay;
      int is_first;
    } constants{width, height, static_cast<float>(cell_size), transport.seconds, transport.decay, 1};
    std::vector buffers{device.upload_image(transport.water->depth), device.upload_image(transport.water->flow),
                        device.upload_image(*transport.births), device.allocate_image(width, height, 3),
                        device.allocate_image(width, height, 3)};
    for (int pass = 0; pass <= transport.doublings; ++pass) {
      device.run("foam", buffers, constants, {width, height});
      std::swap(buffers[3], buffers[4]);
      if (std::exchange(constants.is_first, 0) == 0) constants.decay *= constants.decay;
    }
    return image_of(std::move(device.download_image(buffers[3], width, height, 3)[2]));
  };
  return std::move(compute.run(
      foam_stage, [&] { return image_of(river::carry_foam(transport)); }, on_gpu)[0]);
}

const Buffer& RiverSurface::on_device(std::span<const Plane> map) {
  for (const auto& [plane, buffer] : uploaded_) {
    if (plane == map.data()) return buffer;
  }
  return uploaded_.emplace_back(map.data(), compute_.device().upload_image(map)).second;
}

Image RiverSurface::displace(const std::vector<Image>& tiles, int frame) {
  const Placement& place = model_.water.place;
  const auto cell_size = static_cast<float>(place.cell_size);
  std::vector<waves::AdvectedLayer> layers;
  for (std::size_t index = 0; index < tiles.size(); ++index) {
    const river::RiverOctave& octave = model_.octaves[index];
    layers.push_back(
        octave.layer(tiles[index], model_.amplitude[index], octave.wave.band_limit(cell_size), model_.loop, frame));
  }
  const auto on_gpu = [&](Device& device) {
    const Buffer sum = device.allocate_image(place.width, place.height, 3);
    for (const waves::AdvectedLayer& layer : layers) {
      const struct {
        int width, height, tile_side;
        float cell_size, size, scroll, period, time, band_limit;
      } constants{place.width,
                  place.height,
                  layer.tile->front().width(),
                  cell_size,
                  layer.size,
                  layer.scroll,
                  layer.period,
                  static_cast<float>(model_.loop.seconds * frame / model_.loop.frames),
                  layer.gain};
      device.run("advection",
                 {on_device(model_.water.flow), on_device(model_.modulation), on_device({layer.weight, 1}),
                  device.upload_image(*layer.tile), sum},
                 constants, {place.width, place.height});
    }
    return device.download_image(sum, place.width, place.height, 3);
  };
  return compute_.run(
      advection_stage,
      [&] {
        return advect({nullptr, cell_size, &model_.water.flow, &model_.modulation}, layers);
      },
      on_gpu);
}

}  // namespace riffle::gpu
