#include "preview/rain/falling_rain.hpp"

#include "core/filters.hpp"
#include "core/parallel.hpp"

namespace riffle::preview {
namespace {

constexpr int band_height = 64;  // pixels

struct Quad {
  int drop;
  Vec2 tail;  // pixels
  Vec2 head;
  float width;
};

struct LitStreak {
  Colour light;
  rain::StreakBlend blend;
};

/// Under the sky, and under each lamp that adds enough to be seen.
std::vector<LitStreak> light_streak(const FallingRain& rain, int index, const RainVertex* quad, Vec3 eye) {
  const RainDrop& drop = rain.drops[index];
  const Vec3 place{quad->position[0], quad->position[1], quad->position[2]};
  const Vec3 fall = normalized({drop.velocity[0], drop.velocity[1], drop.velocity[2]});
  const Vec3 to_eye = normalized(eye - place);
  const int variant = index % rain.library.index.variants;
  const float strength = quad->opacity * rain.gain;
  std::vector<LitStreak> lit{{Alley::sky_light * (3 * strength), {rain.library, variant, fall, to_eye, std::nullopt}}};
  for (const Lamp& lamp : Alley::lamps) {
    const Vec3 offset = lamp.position - place;
    const Colour light = lamp.intensity * (strength / (dot(offset, offset) + 0.3F));
    if (light.x > 0.002F) lit.push_back({light, {rain.library, variant, fall, to_eye, normalized(offset)}});
  }
  return lit;
}

void draw_quad(const Quad& quad, const std::vector<LitStreak>& lit, int first_row, int end_row, Picture& picture) {
  const Vec2 run = quad.head - quad.tail;
  const float half = 0.5F * quad.width * length(run) / std::abs(run.y);
  for (int y = std::max(floor_to_int(quad.head.y) + 1, first_row); y < std::min(floor_to_int(quad.tail.y) + 1, end_row);
       ++y) {
    const float along = (static_cast<float>(y) - quad.tail.y) / run.y;
    const float left = quad.tail.x + run.x * along - half;
    const auto across = [&](float x) { return saturate((x - left) / (2 * half)); };
    const int end = std::min(floor_to_int(left + 2 * half + 1.5F), picture.width());
    for (int x = std::max(floor_to_int(left + 0.5F), 0); x < end; ++x) {
      const float from = across(static_cast<float>(x) - 0.5F);
      const float to = across(static_cast<float>(x) + 0.5F);
      // Three samples to a pixel keep most of the narrow highlights.
      for (const float share : {0.17F, 0.5F, 0.83F}) {
        for (const LitStreak& one : lit)
          picture(x, y) =
              picture(x, y) + one.light * (one.blend(mix(from, to, share), along) * (to - from) * 2 * half / 3);
      }
    }
  }
}

}  // namespace

void FallingRain::draw(const Pinhole& camera, float phase, Picture& picture) const {
  const Vec3 eye = camera.eye();
  const float street = 0;
  std::vector<RainVertex> vertices(4 * drops.size());
  expand_rain(drops, volume, {{eye.x, eye.y, eye.z}, {}, phase, exposure, camera.pixel_angle()}, {&street, 1, 1, 1, 1},
              vertices);
  std::vector<std::vector<Quad>> bands(divide_up(picture.height(), band_height));
  for (int drop = 0; drop < static_cast<int>(drops.size()); ++drop) {
    const RainVertex* quad = &vertices[4 * drop];
    if (quad->opacity <= 0 || quad->position[1] < eye.y || std::abs(quad->position[0]) > Alley::half_width) continue;
    const auto corner = [&](int index) {
      return Vec3{quad[index].position[0], quad[index].position[1], quad[index].position[2]};
    };
    const Vec3 head = camera.project((corner(0) + corner(1)) * 0.5F);
    const Vec3 tail = camera.project((corner(2) + corner(3)) * 0.5F);
    if (std::min(head.z, tail.z) < 0.1F || tail.y - head.y < 0.1F || std::max(head.x, tail.x) < 0 ||
        std::min(head.x, tail.x) > static_cast<float>(picture.width()) || tail.y < 0)
      continue;
    const float width = length(corner(1) - corner(0)) / (head.z * camera.pixel_angle());
    const int last = std::min(floor_to_int(tail.y) / band_height, static_cast<int>(bands.size()) - 1);
    for (int band = std::max(floor_to_int(head.y), 0) / band_height; band <= last; ++band)
      bands[band].push_back({drop, {tail.x, tail.y}, {head.x, head.y}, width});
  }
  parallel_for(static_cast<int>(bands.size()), [&](int band) {
    for (const Quad& quad : bands[band]) {
      draw_quad(quad, light_streak(*this, quad.drop, &vertices[4 * quad.drop], eye), band * band_height,
                std::min((band + 1) * band_height, picture.height()), picture);
    }
  });
}

void draw_sheet(const Plane& sheet, float tiles, Picture& picture) {
  const float gain = 0.35F / (range_of(sheet).high + 1e-9F);
  const float step = tiles * static_cast<float>(sheet.height()) / static_cast<float>(picture.height());
  for_each_cell(picture.width(), picture.height(), [&](int x, int y) {
    const auto wound = [&](int pixel, int side) {
      const float texels = static_cast<float>(pixel) * step;
      return fraction(texels / static_cast<float>(side)) * static_cast<float>(side);
    };
    // Far rain shows by the glow of the air around it.
    const Colour behind = picture(x, y);
    const Colour glow{std::min(behind.x, 0.4F), std::min(behind.y, 0.4F), std::min(behind.z, 0.4F)};
    picture(x, y) = behind + (glow + Alley::sky_light * 0.2F) *
                                 (gain * sample(sheet, wound(x, sheet.width()), wound(y, sheet.height())));
  });
}

Picture draw_cover(const Plane& cover, float cell_size, const std::vector<rain::Impact>& impacts) {
  const float scale = 768.0F / static_cast<float>(std::max(cover.width(), cover.height()));
  const auto pixels = [&](int cells) { return std::max(1, static_cast<int>(static_cast<float>(cells) * scale)); };
  const Plane heights = resize(cover, pixels(cover.width()), pixels(cover.height()), Border::clamp);
  const Range range = range_of(heights);
  Picture picture = generate(heights.width(), heights.height(), [&](int x, int y) {
    const Vec3 normal = normalized({heights.clamped(x - 1, y) - heights.clamped(x + 1, y),
                                    heights.clamped(x, y - 1) - heights.clamped(x, y + 1), 2 * cell_size / scale});
    const float high = (heights(x, y) - range.low) / (range.high - range.low + 1e-6F);
    return mix(Colour{0.03F, 0.05F, 0.08F}, Colour{0.45F, 0.25F, 0.14F}, high) *
           (0.3F + saturate(dot(normal, {-0.5F, 0.5F, 0.7F})));
  });
  for (const rain::Impact& impact : impacts) {
    Bilinear(picture.width(), picture.height(), impact.position[0] / cell_size * scale,
             impact.position[1] / cell_size * scale)
        .each([&](int x, int y, float weight) {
          picture(x, y) = mix(picture(x, y), {0.4F, 0.7F, 1}, weight);
        });
  }
  return picture;
}

Picture draw_streak_chart(const rain::StreakLibrary& library) {
  const rain::StreakIndex& index = library.index;
  constexpr int width = 20;
  constexpr int height = 128;
  const int variants = std::min(index.variants, 4);
  const int group = (variants + 1) * width;
  return generate(index.azimuths * group, index.elevations * height, [&](int x, int y) {
    const int variant = x % group / width;
    if (variant == variants) return Colour{};
    const Plane& cell = library.lit[variant * index.lights() + y / height * index.azimuths + x / group];
    const float value = sample(cell, static_cast<float>(x % width * cell.width()) / width,
                               static_cast<float>(y % height * cell.height()) / height);
    // The root shows both the glare of a light behind and the glint of one in front.
    return Colour{1, 0.9F, 0.75F} * (0.6F * std::sqrt(value));
  });
}

}  // namespace riffle::preview
