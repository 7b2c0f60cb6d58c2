#include "preview/rain/splash_billboard.hpp"

#include "core/parallel.hpp"
#include "preview/daylight.hpp"

namespace riffle::preview {
namespace {

/// Water shows what is around it: mirrored at its edges, and upside down through its middle.
Colour shade_water(const Alley& alley, Vec3 place, Vec3 to_eye, Vec3 normal) {
  const auto around = [&](Vec3 way) {
    return alley.reflection(place, way, 0.12F) * mix(0.25F, 2.2F, smoothstep(-0.15F, 0.1F, way.z));
  };
  const float facing = saturate(dot(normal, to_eye));
  const Vec3 bent = normalized(to_eye * -1 - (normal - to_eye * facing) * 0.9F);
  const Lamp& lamp = Alley::lamps[0];
  const float miss = 1 - dot(bent, normalized(lamp.position - place));
  return mix(around(bent) + lamp.intensity * (0.3F / square(1 + miss * 45)), around(normal * (2 * facing) - to_eye) * 2,
             fresnel(facing)) +
         Alley::sky_light * 0.4F;
}

/// `sense` is 1 for a sprite that stands on `place`, and −1 for one that hangs below it.
void paste(const Alley& alley, const Pinhole& camera, const Image& sprite, Vec3 place, int sense, Picture& picture) {
  using namespace rain::sprite;
  const int side = sprite[0].width();
  const Vec3 foot = camera.project(place);
  const Vec3 to_eye = normalized(camera.eye() - place);
  const Vec3 across = normalized(cross({0, 0, 1}, to_eye));
  const Vec3 upward = cross(to_eye, across);
  const auto anchor = static_cast<int>(rain::Framing::anchor * static_cast<float>(side));
  for_each_cell(side, side, [&](int x, int y) {
    const int column = static_cast<int>(foot.x) + x - side / 2;
    const int row = static_cast<int>(foot.y) + sense * (y - anchor);
    if (sprite[opacity](x, y) <= 0 || !picture.contains(column, row)) return;
    const Vec3 normal = across * sprite[right](x, y) + upward * sprite[up](x, y) + to_eye * sprite[facing](x, y);
    Colour& pixel = picture(column, row);
    pixel = mix(pixel, shade_water(alley, place, to_eye, normal), (sense > 0 ? 1 : 0.35F) * sprite[opacity](x, y));
  });
}

}  // namespace

// A mirror image is the splash seen from as far below the water, upside down.
void draw_billboards(const Alley& alley, const Pinhole& camera, const std::vector<Billboard>& billboards,
                     const rain::Framing& framing, Picture& picture) {
  const auto count = static_cast<int>(2 * billboards.size());
  const auto sense = [](int index) { return index % 2 == 0 ? -1 : 1; };
  std::vector<Image> sprites(count);
  parallel_for(count, [&](int index) {
    const auto& [splash, place, time] = billboards[index / 2];
    rain::Framing seen = framing;
    seen.resolution = static_cast<int>(framing.size / (camera.project(place).z * camera.pixel_angle()));
    seen.elevation = static_cast<float>(sense(index)) * std::asin(normalized(camera.eye() - place).z);
    sprites[index] = draw_splash(*splash, seen, time, time);
  });
  for (int index = 0; index < count; ++index)
    paste(alley, camera, sprites[index], billboards[index / 2].place, sense(index), picture);
}

}  // namespace riffle::preview
