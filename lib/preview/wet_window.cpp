#include "preview/wet_window.hpp"

#include "core/noise.hpp"
#include "core/parallel.hpp"

namespace riffle::preview {
namespace {

constexpr Colour room{0.010F, 0.011F, 0.014F};

}  // namespace

WetWindow::WetWindow(const Backdrop& backdrop, const glass::Physics& physics, float fog, int width, int height)
    : backdrop_(backdrop), physics_(physics) {
  const Vec2 shape{static_cast<float>(width), static_cast<float>(height)};
  const Vec2 size = shape * std::min(physics.size.x / shape.x, physics.size.y / shape.y);
  // Runs gather on their way down, so the lower part has more to show.
  window_ = {{(physics.size.x - size.x) / 2, (physics.size.y - size.y) / 4}, size, width, height};
  const Random grain(physics.flaw_key);
  dry_ = generate(width, height, [&](int x, int y) {
    const Vec2 direction = direction_of(x, y);
    const float speckle = 0.88F + 0.24F * static_cast<float>(grain.bits(x, y) >> 8U) * 0x1p-24F;
    const Colour scattered = backdrop.glow(direction) * 1.15F + Colour{0.02F, 0.032F, 0.042F};
    return mix(backdrop.blurred(direction), scattered * speckle, fog);
  });
}

Vec2 WetWindow::direction_of(int x, int y) const {
  const float per_texel = 2 * Backdrop::field.x / static_cast<float>(window_.width);
  return Vec2{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F} * per_texel - Backdrop::field;
}

Picture WetWindow::render(const glass::Scene& scene) const {
  const Image maps = glass::draw(scene, physics_, window_);
  const Vec3 glint = normalized({-0.3F, 0.42F, 1});
  return generate(window_.width, window_.height, [&](int x, int y) {
    const float cover = maps[glass::mask_map](x, y);
    const float trail = maps[glass::trail_map](x, y);
    Colour colour = dry_(x, y);
    if (cover == 0 && trail == 0) return colour;

    const Vec2 direction = direction_of(x, y);
    const Vec2 bend{maps[glass::refraction_map](x, y), maps[glass::refraction_map + 1](x, y)};
    if (trail > 0 && cover < 1) {
      // The day is brighter to one side, which lights one flank of a trail and shades the other.
      const Colour through = backdrop_.blurred(direction + bend * 2.5F);
      colour = mix(colour, through * std::max(0.3F, 1 + 11 * bend.x), smoothstep(0, 0.3F, trail));
    }
    if (cover == 0) return colour;

    // Light leaves a drop for the camera only where its surface is less steep than the critical angle. The rim
    // beyond that mirrors the dark room.
    const Vec3 normal{maps[glass::normal_map](x, y), maps[glass::normal_map + 1](x, y),
                      maps[glass::normal_map + 2](x, y)};
    const Colour through = backdrop_.sharp(direction * 0.6F + bend * (1.45F / normal.z));
    const float shine = smoothstep(0.985F, 0.999F, dot(normal, glint));
    const Colour water = mix(room, through, smoothstep(0.56F, 0.76F, normal.z)) + Colour{0.1F, 0.09F, 0.075F} * shine;
    return mix(colour, water, cover);
  });
}

}  // namespace riffle::preview
