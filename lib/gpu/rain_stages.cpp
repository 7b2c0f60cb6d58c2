#include "gpu/rain_stages.hpp"

#include "core/parallel.hpp"

namespace riffle::gpu {
namespace {

constexpr Stage spot_stage{"spots", "1", 5e-4,
                           "a centre hundreds of cells from the corner rounds by 1e-4 of a spot's radius"};
constexpr Stage ripple_stage{"spot_ripples", "1", 2e-4,
                             "a layer's time rounds by 1e-6 of a cycle, and a ring's phase is 28 times that"};
constexpr Stage ring_stage{"rings", "m", 2e-4, "a distance rounds by 1e-5 texels, and a wave is four texels long"};
constexpr Stage wetness_stage{"wetness", "1", 1e-3,
                              "the shore is a step of half a millimetre in a depth a thousand times as great"};
constexpr Stage material_stage{"wet_material", "1", 1e-5, "rounding in a few products and one normalisation"};

/// Where two spots are equally near, either may lend its direction and start; there these count for nothing.
Image weighted_by_closeness(const Image& spots) {
  Image weighted = clone(spots);
  for_each_cell(spots[0].width(), spots[0].height(), [&](int x, int y) {
    for (int channel = 1; channel < 4; ++channel) weighted[channel](x, y) *= spots[0](x, y);
  });
  return weighted;
}

}  // namespace

Image make_spots(Compute& compute, const rain::SpotPattern& pattern) {
  if (compute.mode() == Compute::Mode::cpu) return rain::make_spots(pattern);
  Device& device = compute.device();
  const int side = pattern.resolution;
  const Buffer map = device.allocate_image(side, side, 4);
  device.run("spots", {map}, pattern, {side, side});
  Image from_gpu = device.download_image(map, side, side, 4);
  if (compute.mode() == Compute::Mode::gpu) return from_gpu;
  Image from_cpu = rain::make_spots(pattern);
  compute.compare(spot_stage, weighted_by_closeness(from_cpu), weighted_by_closeness(from_gpu));
  return from_cpu;
}

Image ripple_normal(Compute& compute, const rain::SpotRipples& ripples, const Loop& loop, int frame) {
  const auto on_gpu = [&](Device& device) {
    const int side = ripples.texels().height();
    std::vector<int> texels;
    for (int y = 0; y < side; ++y) texels.insert(texels.end(), ripples.texels().row(y), ripples.texels().row(y) + side);
    struct {
      std::array<float, rain::ripple_layers> cycles;
      int side;
      float phase, intensity, strength;
    } constants{{}, side, loop.phase(frame), ripples.intensity(), ripples.strength()};
    std::ranges::copy(rain::ripple_cycles(loop.seconds), constants.cycles.begin());
    const Buffer normal = device.allocate_image(side, side, 3);
    device.run("spot_ripples", {device.upload(texels), normal}, constants, {side, side});
    return device.download_image(normal, side, side, 3);
  };
  return compute.run(
      ripple_stage, [&] { return ripples.normal(rain::ripple_times(loop, frame)); }, on_gpu);
}

Plane ring_height(Compute& compute, const rain::RingField& field, int frame) {
  const auto on_gpu = [&](Device& device) {
    std::vector<rain::LiveRing> rings(1);  // a buffer may not be empty
    std::vector<int> starts{1};
    for (const std::vector<rain::LiveRing>& band : field.live(frame)) {
      rings.insert(rings.end(), band.begin(), band.end());
      starts.push_back(static_cast<int>(rings.size()));
    }
    const int side = field.resolution();
    const struct {
      int side, band_rows;
      float samples_per_texel;
    } constants{side, rain::band_rows, field.samples_per_texel()};
    const Buffer height = device.allocate_image(side, side, 1);
    device.run("rings", {device.upload(rings), device.upload(starts), device.upload(field.samples()), height},
               constants, {side, side});
    return device.download_image(height, side, side, 1);
  };
  return std::move(compute.run(
      ring_stage, [&] { return image_of(field.height(frame)); }, on_gpu)[0]);
}

Image wetness(Compute& compute, const rain::FloodMap& map, rain::Moment moment) {
  const auto on_gpu = [&](Device& device) {
    const struct {
      Extent size;
      float deepest, film;
      rain::Moment moment;
    } constants{{map.planes[0].width(), map.planes[0].height()}, map.deepest, map.film, moment};
    const auto [width, height] = constants.size;
    const Buffer wet = device.allocate_image(width, height, 2);
    device.run("wetness", {device.upload_image(map.planes), wet}, constants, constants.size);
    return device.download_image(wet, width, height, 2);
  };
  return compute.run(
      wetness_stage, [&] { return rain::wetness(map, moment); }, on_gpu);
}

Image wet_material(Compute& compute, const Image& dry, const Image& wetness) {
  const auto on_gpu = [&](Device& device) {
    const Extent size{dry[0].width(), dry[0].height()};
    const Buffer wet = device.allocate_image(size.width, size.height, rain::material::channels);
    device.run("wet_material", {device.upload_image(dry), device.upload_image(wetness), wet}, size, size);
    return device.download_image(wet, size.width, size.height, rain::material::channels);
  };
  return compute.run(
      material_stage, [&] { return rain::wet_material(dry, wetness); }, on_gpu);
}

}  // namespace riffle::gpu
