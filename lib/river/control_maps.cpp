#include "river/control_maps.hpp"

#include "core/noise.hpp"
#include "core/parallel.hpp"

namespace riffle::river {
namespace {

struct Character {
  float speed = 0;
  float froude = 0;
};

/// Averaged over the wet cells nearby, since a wave is wider than a cell.
Character character_at(const Water& water, int x, int y, int reach) {
  float discharge = 0;
  float depth = 0;
  float count = 0;
  for (int j = y - reach; j <= y + reach; j += reach) {
    for (int i = x - reach; i <= x + reach; i += reach) {
      if (!water.is_wet(i, j)) continue;
      discharge += water.depth(i, j) * length(Vec2{water.flow[0](i, j), water.flow[1](i, j)});
      depth += water.depth(i, j);
      ++count;
    }
  }
  if (count == 0) return {};
  return {discharge / depth, discharge / depth / std::sqrt(gravity * (depth / count + 0.02F))};
}

int cells_in(double metres, const Water& water) {
  return static_cast<int>(std::clamp(metres / water.place.cell_size, 1.0, 64.0));
}

}  // namespace

Plane make_mask(const Water& water, double feather) {
  const auto half = static_cast<float>(feather / 2);
  return generate(water.place.width, water.place.height,
                  [&](int x, int y) { return smoothstep(-half, half, water.shore(x, y)); });
}

Image make_amplitude(const Water& water, const Plane& foam, const std::vector<RiverOctave>& octaves) {
  const int reach = cells_in(octaves[0].wave.wavelength() / 10, water);
  Image amplitude = make_image(water.place.width, water.place.height, octave_count);
  for_each_cell(water.place.width, water.place.height, [&](int x, int y) {
    if (water.depth(x, y) <= 0) return;
    const auto [speed, froude] = character_at(water, x, y, reach);
    const float churn = foam(x, y);
    const float rapids = smoothstep(0.35F, 1.0F, froude) * smoothstep(0.3F, 1.5F, speed);
    const std::array<float, octave_count> stirred{
        0.85F * rapids + 0.4F * churn, 0.03F + 0.25F * smoothstep(0.1F, 1.8F, speed) + 0.35F * rapids + 0.6F * churn,
        0.06F + 0.3F * smoothstep(0, 1.5F, speed) + 0.25F * rapids + 0.7F * churn,
        0.08F + 0.3F * smoothstep(0, 1.2F, speed) + 0.2F * rapids + 0.7F * churn};
    for (std::size_t index = 0; index < octaves.size(); ++index) {
      const waves::Octave& wave = octaves[index].wave;
      const float bank =
          smoothstep(0.5F, static_cast<float>(std::clamp(cells_in(wave.wavelength() / 4, water) + 1, 2, shore_reach)),
                     water.shore(x, y));
      // Troughs stay clear of the bed.
      const float room = water.depth(x, y) / static_cast<float>(6 * wave.amplitude + 1e-9);
      amplitude[index](x, y) = bank * std::min({stirred[index], room, 1.0F});
    }
  });
  return amplitude;
}

Image make_modulation(const Water& water, const std::vector<RiverOctave>& octaves, Random random) {
  const int reach = cells_in(octaves[0].wave.wavelength() / 10, water);
  const auto per_cell =
      static_cast<float>(water.place.cell_size / std::max(2 * octaves[0].wave.wavelength(), 8 * water.place.cell_size));
  Image modulation = make_image(water.place.width, water.place.height, 2);
  for_each_cell(water.place.width, water.place.height, [&](int x, int y) {
    const bool is_near = water.shore(x, y) > -shore_reach;
    modulation[0](x, y) =
        is_near ? 0.5F + 0.5F * smoothstep(0.3F, 1.0F, character_at(water, x, y, reach).froude) : 0.5F;
    if (!is_near) return;
    modulation[1](x, y) =
        saturate(0.5F + 0.5F * noise(random, static_cast<float>(x) * per_cell, static_cast<float>(y) * per_cell));
  });
  return modulation;
}

}  // namespace riffle::river
