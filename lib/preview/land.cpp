#include "preview/land.hpp"

#include "core/noise.hpp"
#include "core/parallel.hpp"
#include "preview/patterns.hpp"

namespace riffle::preview {
namespace {

float clouds(int stream, Vec2 position, float size, int octaves) {
  return fractal_noise(Random(stream), position.x / size, position.y / size, octaves, 0.6F);
}

}  // namespace

Land::Land(const Placement& place, Plane ground, Plane bed, const Daylight& daylight, float scale)
    : place_(place), ground_(std::move(ground)), bed_(std::move(bed)), daylight_(daylight), scale_(scale) {
  const auto per_step = static_cast<float>(0.5 / place.cell_size);
  slope_ = generate(place.width, place.height, [&](int x, int y) {
    return Vec2{bed_.clamped(x + 1, y) - bed_.clamped(x - 1, y), bed_.clamped(x, y + 1) - bed_.clamped(x, y - 1)} *
           per_step;
  });
  light();
}

void Land::light() {
  const auto cell = static_cast<float>(place_.cell_size);
  const Vec3 sun = daylight_.sun();
  const float level = length(Vec2{sun.x, sun.y});
  light_ = generate(divide_up(place_.width, 2), divide_up(place_.height, 2), [&](int i, int j) {
    const auto steepest = [&](Vec2 direction, float growth) {
      float rise = 0;
      for (float steps = 2.5F; steps < 120; steps *= growth) {
        const float there = bed_.clamped(2 * i + floor_to_int(direction.x * steps + 0.5F),
                                         2 * j + floor_to_int(direction.y * steps + 0.5F));
        rise = std::max(rise, (there - bed_(2 * i, 2 * j)) / (steps * cell));
      }
      return rise;
    };
    float open = 0;
    for (const Vec2 direction : {Vec2{1, 0}, {0.31F, 0.95F}, {-0.81F, 0.59F}, {-0.81F, -0.59F}, {0.31F, -0.95F}}) {
      open += 0.2F / (1 + 1.5F * square(steepest(direction, 2.2F)));
    }
    return Vec2{smoothstep(1.15F, 0.85F, steepest(Vec2{sun.x, sun.y} * (1 / level), 1.22F) * level / sun.z), open};
  });
}

Land::Material Land::gravel(Vec2 position, float blur) const {
  constexpr Colour sand{0.21F, 0.17F, 0.12F};
  Material material{sand * (1 + 0.25F * clouds(1, position, 1.5F * scale_, 2)), {}};
  for (const float size : {0.13F * scale_, 0.34F * scale_}) {
    const Nearest stone = nearest_point(Random(2), position * (1 / size) + Vec2{size, 0} * 100);
    const float kind = fraction(stone.label * 37);
    if (size > 0.2F * scale_ && kind > 0.42F) continue;
    const float body = smoothstep(0.02F, 0.16F, stone.gap) * smoothstep(0.62F, 0.48F, length(stone.offset));
    const float seen = smoothstep(0.9F * size, 0.3F * size, blur);
    const Colour tint = mix(Colour{0.3F, 0.29F, 0.28F}, Colour{0.33F, 0.25F, 0.17F}, fraction(stone.label * 11)) *
                        (0.45F + 0.8F * stone.label);
    material.albedo = mix(material.albedo, mix(material.albedo * 0.6F, tint, body), seen);
    material.tilt = mix(material.tilt, stone.offset * 1.7F, body * seen);
  }
  return material;
}

Land::Material Land::grass(Vec2 position, float blur) const {
  const float dryness = smoothstep(-0.5F, 0.9F, clouds(3, position, 5 * scale_, 3));
  const float size = std::max(0.07F * scale_, 1.2F * blur);
  const Vec2 tufts{clouds(4, position, 4 * size, 3), clouds(5, position, size, 1)};
  return {mix(Colour{0.055F, 0.085F, 0.032F}, Colour{0.15F, 0.145F, 0.065F}, saturate(dryness + 0.25F * tufts.x)) *
              (1 + 0.3F * tufts.x + 0.5F * tufts.y),
          tufts * 0.3F};
}

Land::Material Land::rock(Vec2 position, float elevation, Vec2 slope) const {
  // The grain is laid on from the side that the face looks to, so it does not streak down steep ones.
  const Vec2 at = dot(slope, slope) < 0.8F
                      ? position
                      : Vec2{std::abs(slope.x) > std::abs(slope.y) ? position.y : position.x, 1.3F * elevation};
  const Vec2 grain{clouds(6, at, 0.4F * scale_, 5), clouds(7, at, 0.16F * scale_, 3)};
  const float moss =
      smoothstep(0.2F, 0.9F, clouds(8, position, 1.3F * scale_, 2) + 0.4F * grain.y - 0.25F * length(slope));
  return {mix(Colour{0.25F, 0.235F, 0.215F} * (1 + 0.26F * grain.x + 0.14F * grain.y), Colour{0.08F, 0.1F, 0.035F},
              0.7F * moss),
          grain * 0.22F};
}

Land::Point Land::at(Vec2 position, float water_level, float nearness_to_water, float blur) const {
  const auto [x, y] = place_.to_cells({position.x, position.y});
  const Bilinear here(place_.width, place_.height, static_cast<float>(x), static_cast<float>(y));
  const float elevation = here(bed_);
  const Vec2 slope = here(slope_);
  const float above = elevation - water_level;
  const float stony =
      std::max(smoothstep(0.0F, 0.04F * scale_, elevation - here(ground_)), smoothstep(1.0F, 1.5F, length(slope)));
  const float grassy = smoothstep(0.16F * scale_, 0.26F * scale_,
                                  std::max(above, (1 - nearness_to_water) * 0.5F * scale_) +
                                      0.13F * scale_ * clouds(9, position, 0.9F * scale_, 3));

  Material material{};
  const auto add = [&](float share, const auto& make) {
    if (share <= 0) return;
    const Material part = make();
    material = {material.albedo + part.albedo * share, material.tilt + part.tilt * share};
  };
  add(stony, [&] { return rock(position, elevation, slope); });
  add((1 - stony) * grassy, [&] { return grass(position, blur); });
  add((1 - stony) * (1 - grassy), [&] { return gravel(position, blur); });
  const float damp =
      nearness_to_water * smoothstep(0.17F * scale_, 0.05F * scale_, above) * smoothstep(-0.25F * scale_, 0, above);
  const Vec2 light = sample(light_, static_cast<float>(x / 2), static_cast<float>(y / 2));
  const Vec3 normal = normalized(normalized({-slope.x, -slope.y, 1}) + Vec3{material.tilt.x, material.tilt.y, 0});
  return {elevation, material.albedo * daylight_.diffuse(normal, light.x, light.y) * (1 - 0.5F * damp), light.x,
          light.y};
}

}  // namespace riffle::preview
