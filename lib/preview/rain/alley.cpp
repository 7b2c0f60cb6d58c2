#include "preview/rain/alley.hpp"

#include "core/filters.hpp"
#include "core/noise.hpp"
#include "core/parallel.hpp"

namespace riffle::preview {
namespace {

constexpr float far_end = 90;  // m
constexpr float house_width = 5;
constexpr float storey = 2.9F;
constexpr Colour mist{0.07F, 0.09F, 0.16F};
constexpr int map_width = 768;
constexpr int map_height = 384;
constexpr Random random(11);

float distance_to_wall(Vec3 from, Vec3 way) {
  return std::min((Alley::half_width - (way.x > 0 ? from.x : -from.x)) / (std::abs(way.x) + 1e-6F), far_end);
}

Colour sky(Vec3 way) {
  const float rise = std::max(way.z, 0.0F);
  const float cloud = fractal_noise(random, 1.6F * way.x / (rise + 0.25F), 1.6F * way.y / (rise + 0.25F), 3);
  const Colour high = mix(Colour{0.20F, 0.32F, 0.60F}, Colour{0.07F, 0.15F, 0.36F}, smoothstep(0.15F, 0.85F, rise));
  return mix(Colour{0.85F, 0.48F, 0.34F}, high, smoothstep(-0.02F, 0.3F, rise)) * (1 + 0.45F * cloud);
}

/// 1 inside a box of half-width `half` around 0, with a soft edge.
float inside(float at, float half) { return smoothstep(half + 0.03F, half - 0.03F, std::abs(at)); }

Colour wall(Vec3 point, Random house) {
  const float along = point.y / house_width * 3;
  const int level = floor_to_int(point.z / storey);
  const Random room = house.stream(floor_to_int(along) + 1000 * level);
  const float across = (along - static_cast<float>(floor_to_int(along)) - 0.5F) * house_width / 3;
  const float up = point.z - (static_cast<float>(level) + 0.52F) * storey;

  Colour light = Alley::sky_light * (0.6F + 0.08F * point.z);
  for (const Lamp& lamp : Alley::lamps) {
    const Vec3 offset = lamp.position - point;
    light = light + lamp.intensity * (std::abs(offset.x) / (3.1416F * dot(offset, offset) * length(offset)));
  }
  const float course = std::abs(fraction(point.z * 7) - 0.5F) > 0.42F ? 0.78F : 1;
  const Colour plaster = mix(Colour{0.20F, 0.10F, 0.07F}, Colour{0.13F, 0.15F, 0.17F}, house.uniform(1)) *
                         (course * (1 + 0.3F * noise(house, 2 * point.y, 0.7F * point.z)));

  const bool is_shop = level == 0;
  constexpr std::array<Colour, 4> glows{
      {{1.5F, 0.85F, 0.34F}, {1.6F, 1.1F, 0.6F}, {0.25F, 1.0F, 1.15F}, {1.3F, 0.36F, 0.16F}}};
  const Colour glow = glows[is_shop ? house.bits(2) % 4 : room.bits(0) % 2] *
                      (room.between(1, 0.35F, 1) * (0.6F + 0.45F * up + 0.12F * noise(room, 9 * across, 0.3F * up)));
  const Colour pane =
      room.uniform(2) < (is_shop ? 0.6F : 0.42F) ? glow : Colour{0.008F, 0.013F, 0.026F} * (1 + 0.7F * up);
  const float bars = std::max(inside(across, 0.025F), inside(up - 0.35F, 0.025F));
  const float half_width = is_shop ? 0.62F : 0.42F;
  const float half_height = is_shop ? 0.9F : 0.72F;
  const float frame = inside(across, half_width + 0.08F) * inside(up, half_height + 0.08F);
  return mix(plaster * light * (1 - 0.7F * frame), pane,
             inside(across, half_width) * inside(up, half_height) * (1 - bars));
}

Picture blur(const Picture& picture) {
  Picture blurred(map_width / 4, map_height / 4);
  for (float Colour::*const part : {&Colour::x, &Colour::y, &Colour::z}) {
    Plane plane = generate(map_width, map_height, [&](int x, int y) { return picture(x, y).*part; });
    // A rough road smears reflections far more towards the viewer than sideways.
    plane = resize(resize(plane, 64, 7, Border::clamp), blurred.width(), blurred.height(), Border::clamp);
    for_each_cell(plane.width(), plane.height(), [&](int x, int y) { blurred(x, y).*part = plane(x, y); });
  }
  return blurred;
}

}  // namespace

Pinhole::Pinhole(Vec3 eye, double pitch, double field, int width, int height)
    : eye_(eye),
      forward_{0, static_cast<float>(std::cos(radians(pitch))), static_cast<float>(std::sin(radians(pitch)))},
      up_{0, -forward_.z, forward_.y},
      width_(width),
      height_(height),
      middle_{static_cast<float>(width - 1) / 2, static_cast<float>(height - 1) / 2},
      focal_length_(static_cast<float>(width / (2 * std::tan(radians(field / 2))))) {}

// The map is the view from the origin: across it the tangent of half the bearing, and up it the sine of the elevation.
Alley::Alley()
    : sharp_(generate(map_width, map_height,
                      [](int x, int y) {
                        const float across = (2 * static_cast<float>(x) + 1) / map_width - 1;
                        const float rise = (static_cast<float>(y) + 0.5F) / map_height;
                        const float level = std::sqrt(1 - rise * rise) / (1 + across * across);
                        const Vec3 way{2 * across * level, (1 - across * across) * level, rise};
                        return backdrop({}, way);
                      })),
      blurred_(blur(sharp_)) {}

Colour Alley::backdrop(Vec3 from, Vec3 way) {
  const float distance = distance_to_wall(from, way);
  const Vec3 point = from + way * distance;
  const Random house = random.stream(2 * floor_to_int(point.y / house_width) + (way.x > 0 ? 1 : 0));
  const float eaves = storey * static_cast<float>(2 + house.bits(0) % 2) + 0.4F;
  if (point.z > eaves) return sky(way);
  return mix(distance < far_end ? wall(point, house) : mist, mix(mist, sky({0, 1, 0.1F}), saturate(distance / 140)),
             1 - std::exp(-square(distance / 60) - distance / 250));
}

Colour Alley::through_air(Colour behind, Vec3 from, Vec3 way, float distance) {
  Colour seen = behind;
  Colour halo;
  for (auto lamp = lamps.rbegin(); lamp != lamps.rend(); ++lamp) {
    const Vec3 offset = lamp->position - from;
    const float nearest = dot(offset, way);
    const Vec3 miss = way * nearest - offset;
    const float gap = length(miss);
    // Light scattered once along a line falls off as 1/gap; drops throw much more of it straight on.
    halo = halo + lamp->intensity * (std::min(distance / (nearest + 1e-3F), 1.0F) *
                                     (0.00015F / (gap + 0.1F) + 0.0012F / (gap * square(gap) + 0.01F)));
    if (nearest <= 0 || way.y <= 0 || distance < nearest - 1) continue;
    const Vec3 passing = way * (offset.y / way.y) - offset;
    const float soft = 0.0008F * nearest;
    const float thickness = passing.z < -2.4F ? 0.06F : passing.z > -0.28F ? 0.07F : 0.033F;
    if (passing.z < 0 && passing.z > -lamp->position.z) {
      const float post = smoothstep(thickness + soft, thickness - soft, std::abs(passing.x));
      seen = mix(seen, Colour{0.006F, 0.007F, 0.01F}, post);
      halo = halo * (1 - 0.7F * post);
    }
    seen = mix(seen, lamp->intensity, square(smoothstep(globe_radius + soft, globe_radius - 3 * soft, gap)));
  }
  return seen + halo;
}

Colour Alley::ground_light(Vec3 point) {
  Colour light = sky_light;
  for (const Lamp& lamp : lamps) {
    const Vec3 offset = lamp.position - point;
    light = light + lamp.intensity * (1.6F * offset.z / (dot(offset, offset) * length(offset)));
  }
  return light;
}

Colour Alley::reflection(Vec3 from, Vec3 way, float roughness) const {
  const Vec3 point = from + way * distance_to_wall(from, way);
  const float level = square(point.x) + square(point.y);
  const float across = 0.5F + 0.5F * point.x / (std::sqrt(level) + std::abs(point.y) + 1e-6F);
  const float rise = std::abs(point.z) / std::sqrt(level + square(point.z) + 1e-6F);
  const auto from_map = [&](const Picture& map) {
    return sample(map, across * static_cast<float>(map.width()) - 0.5F, rise * static_cast<float>(map.height()) - 0.5F);
  };
  constexpr float matte = 0.25F;
  if (roughness <= 0) return from_map(sharp_);
  return roughness >= matte ? from_map(blurred_) : mix(from_map(sharp_), from_map(blurred_), roughness / matte);
}

// GGX, widened by the globe's own size.
Colour Alley::glints(Vec3 point, Vec3 to_eye, Vec3 normal, float roughness) {
  Colour sum;
  for (const Lamp& lamp : lamps) {
    const Vec3 offset = lamp.position - point;
    const float nearness = 1 / dot(offset, offset);
    const Vec3 halfway = offset * std::sqrt(nearness) + to_eye;
    const float width = square(square(roughness)) + 0.1F * square(globe_radius) * nearness;
    const float tilt = 1 - square(dot(halfway, normal)) / dot(halfway, halfway);
    sum = sum + lamp.intensity * (nearness * width / (12.6F * (to_eye.z + 0.1F + roughness) * square(tilt + width)));
  }
  return sum;
}

}  // namespace riffle::preview
