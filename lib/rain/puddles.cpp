#include "rain/puddles.hpp"

#include "core/noise.hpp"
#include "core/parallel.hpp"
#include "recipe/fields.hpp"

namespace riffle::rain {

void NoiseGround::describe(Fields& fields) {
  fields.add("size", size, "The tile's width.").unit("m").within(0.1, 1000);
  fields.add("relief", relief, "About how far the ground rises and sinks.").unit("m").within(1e-4, 10);
  fields.add("hollows", hollows, "About how many of the widest hollows fit across the tile.").within(1, 256);
}

Plane NoiseGround::heights(int resolution, Random random) const {
  // Eight samples to a feature of the last octave hold all that there is.
  constexpr int octaves = 4;
  const int samples = std::min(resolution, hollows << (octaves + 2));
  const float scale = static_cast<float>(hollows) / static_cast<float>(samples);

  Plane ground = generate(samples, samples, [&](int x, int y) {
    const float bumps = fractal_noise(random, (static_cast<float>(x) + 0.5F) * scale,
                                      (static_cast<float>(y) + 0.5F) * scale, octaves, 0.42F, hollows);
    return bumps * static_cast<float>(relief);
  });
  const float lowest = range_of(ground).low;
  for_each_cell(samples, samples, [&](int x, int y) { ground(x, y) -= lowest; });
  if (samples == resolution) return ground;
  return resize(ground, resolution, resolution, Border::wrap);
}

void PuddleSettings::describe(Fields& fields) {
  fields.add("duration", duration, "How long it rains.").unit("s").within(1, 1e6);
  fields.add("evaporation", evaporation, "How fast water goes after the rain in still air, seepage included.")
      .unit("mm/h")
      .within(0.001, 1000);
  fields.add("film", film, "Ground looks damp until this much more has evaporated than stood on it.")
      .unit("mm")
      .within(0.01, 100);
  fields.add("rim", rim, "How far dampness creeps past a puddle's shore.").unit("m").within(0, 100);
}

// Evaporation grows about linearly with the wind, and doubles at 2 m/s.
double PuddleSettings::drying_speed(const Weather& weather) const {
  return evaporation * 1e-3 / 3600 * (1 + weather.wind.speed / 2);
}

FloodMap make_flood_map(const Catchment& ground, const Flood& flood, double rain, double cell_size,
                        const PuddleSettings& settings) {
  const int width = ground.height.width();
  const int height = ground.height.height();
  Plane depth = flood.depth(rain);
  const float deepest = range_of(depth).high;

  const Border border = ground.tiles ? Border::wrap : Border::clamp;
  const double shrink = std::min(1.0, 2 * cell_size / std::max(settings.rim, cell_size));
  const auto shrunk = [&](int cells) { return std::max(1, static_cast<int>(cells * shrink)); };
  Plane damp = resize(resize(depth, shrunk(width), shrunk(height), border), width, height, border);

  FloodMap map{image_of(flood.onset(), std::move(depth), std::move(damp), Plane(width, height)), deepest,
               static_cast<float>(settings.film * 1e-3)};
  const float per_metre = deepest > 0 ? 1 / deepest : 0;
  for_each_cell(width, height, [&](int x, int y) {
    const auto at = [&](FloodMap::Channel channel) -> float& { return map.planes[channel](x, y); };
    at(FloodMap::open) = ground.height(x, y) < Catchment::wall ? 1 : 0;
    at(FloodMap::onset) = std::sqrt(saturate(at(FloodMap::onset) / static_cast<float>(rain)));
    at(FloodMap::damp) = saturate(std::max(at(FloodMap::damp), at(FloodMap::depth)) * per_metre) * at(FloodMap::open);
    at(FloodMap::depth) = saturate(at(FloodMap::depth) * per_metre);
  });
  return map;
}

Moment moment_at(const FloodMap& map, float phase) {
  constexpr float raining = 0.25F;
  return {square(saturate(phase / raining)),
          (map.deepest + map.film) * square(saturate((phase - raining) / (1 - raining)))};
}

}  // namespace riffle::rain
