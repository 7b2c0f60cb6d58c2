#include "preview/rain/street_view.hpp"

#include "core/noise.hpp"
#include "core/parallel.hpp"
#include "preview/patterns.hpp"
#include "rain/wetting.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "preview/rain/street_view.cpp"
#include <hwy/foreach_target.h>

#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

/// Samples `fine` and `coarse` along a line of constant v, and blends them.
void drape_row(const Image& fine, const Image& coarse, float coarseness, Vec2 first, float step, int y, Image& draped) {
  for (int x = 0; x < draped[0].width(); x += lanes) {
    const Floats u = hn::MulAdd(counting_from(x), splat(step), splat(first.x));
    const Taps near = Taps::tiling(fine[0], u, splat(first.y));
    const Taps far = Taps::tiling(coarse[0], u, splat(first.y));
    for (std::size_t channel = 0; channel < draped.size(); ++channel) {
      const Floats value = near(fine[channel]);
      store(coarseness > 0 ? blend(value, far(coarse[channel]), splat(coarseness)) : value, draped[channel].row(y) + x);
    }
  }
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(drape_row);

namespace preview {
namespace {

Image halved(const Image& image) {
  Image half;
  for (const Plane& plane : image)
    half.push_back(resize(plane, divide_up(plane.width(), 2), divide_up(plane.height(), 2), Border::wrap));
  return half;
}

}  // namespace

StreetView::StreetView(const Alley& alley, const Pinhole& camera) : alley_(alley), camera_(camera) {
  constexpr float farthest = 90;  // m
  const Vec3 eye = camera.eye();
  while (ground_rows_ < camera.height() && camera.ray(0, ground_rows_).z * farthest < -eye.z) ++ground_rows_;
  pixels_ = generate(camera.width(), camera.height(), [&](int x, int y) {
    const Vec3 way = normalized(camera.ray(x, y));
    const float distance = y < ground_rows_ ? eye.z / -way.z : farthest;
    const Vec3 point = eye + way * distance;
    if (y >= ground_rows_ || std::abs(point.x) > Alley::half_width)
      return Pixel{{}, {}, Alley::through_air(Alley::backdrop(eye, way), eye, way, farthest), 0};
    const Colour added = Alley::through_air({}, eye, way, distance);
    const float clear = Alley::through_air(grey(1), eye, way, distance).x - added.x;
    const float haze = saturate(square(distance / 60));
    const float open = 1 - 0.7F * smoothstep(Alley::half_width - 0.8F, Alley::half_width, std::abs(point.x));
    return Pixel{way * -1, Alley::ground_light(point) * open, added + Colour{0.2F, 0.17F, 0.21F} * haze,
                 clear * (1 - haze)};
  });
}

Image StreetView::drape(const Image& tile, float size) const {
  const auto ground = [&](int x, int y) {
    const Vec3 ray = camera_.ray(x, y);
    return (camera_.eye() + ray * (camera_.eye().z / -ray.z)) * (1 / size);
  };
  const auto width = static_cast<float>(tile[0].width());
  const auto level_of = [&](int y) {
    const float area = (ground(1, y).x - ground(0, y).x) * (ground(0, y).y - ground(0, y - 1).y);
    return std::clamp(std::log2(area * square(width)) / 2, 0.0F, std::log2(width));
  };
  std::vector<Image> mips;
  while (static_cast<float>(mips.size()) < level_of(ground_rows_ - 1))
    mips.push_back(halved(mips.empty() ? tile : mips.back()));
  const auto mip = [&](std::size_t level) -> const Image& {
    return level == 0 || mips.empty() ? tile : mips[std::min(level, mips.size()) - 1];
  };
  const float aspect = width / static_cast<float>(tile[0].height());
  Image draped = make_image(camera_.width(), ground_rows_, tile.size());
  parallel_for(ground_rows_, [&](int y) {
    const auto level = static_cast<std::size_t>(level_of(y));
    const Vec3 first = ground(0, y);
    const float step = (ground(camera_.width(), y).x - first.x) / static_cast<float>(camera_.width());
    HWY_DYNAMIC_DISPATCH(drape_row)
    (mip(level), mip(level + 1), fraction(level_of(y)), {first.x + 0.5F, first.y * aspect}, step, y, draped);
  });
  return draped;
}

Picture StreetView::shade(const Image& wet) const {
  using namespace rain::material;
  return generate(camera_.width(), camera_.height(), [&](int x, int y) {
    const Pixel& pixel = pixels_(x, y);
    if (pixel.ground <= 0) return pixel.added;
    const auto at = [&](Channel channel) { return wet[channel](x, y); };
    const Vec3 point = camera_.eye() - pixel.to_eye * (camera_.eye().z / pixel.to_eye.z);
    const Vec3 normal{at(east), at(north), at(up)};
    const float facing = std::max(dot(normal, pixel.to_eye), 0.0F);
    // Facets of a rough surface hide one another, so it never becomes a mirror at a grazing angle.
    const float grazing = square(square(1 - facing)) * (1 - facing) * square(1 - at(roughness));
    const float mirrored = mix(at(reflectance), 1.0F, grazing);
    const Colour shine = alley_.reflection(point, normal * (2 * facing) - pixel.to_eye, at(roughness)) +
                         Alley::glints(point, pixel.to_eye, normal, 0.75F * at(roughness));
    const Colour body = Colour{at(red), at(green), at(blue)} * pixel.light * (1 + 0.6F * normal.y);
    constexpr float exposure = 2.4F;  // an eye that looks at the ground adapts to it
    return pixel.added + (body * (1 - mirrored) + shine * (exposure * mirrored)) * pixel.ground;
  });
}

Image make_asphalt(int resolution) {
  using namespace rain::material;
  const Random random(5);
  constexpr int stones = 110;  // across the tile
  const float step = 1 / static_cast<float>(resolution);
  Image asphalt = make_image(resolution, resolution, channels);
  for_each_cell(resolution, resolution, [&](int x, int y) {
    const Vec2 at = Vec2{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F} * step;
    const Nearest stone = nearest_point(random, at * stones, stones);
    const float proud = smoothstep(0.0F, 0.35F, stone.gap);
    const float wear = noise(random.stream(1), 6 * at.x, 6 * at.y, 6);
    const float shade = mix(0.07F, 0.10F + 0.2F * square(square(stone.label)), proud) * (1 + 0.15F * wear);
    const Vec3 normal = normalized({0.42F * stone.offset.x, 0.42F * stone.offset.y, 1});
    for (int channel = 0; const float value : {shade * (0.96F + 0.1F * stone.label), shade, shade * 0.98F, normal.x,
                                               normal.y, normal.z, 0.82F - 0.17F * proud, 0.9F - 0.1F * proud})
      asphalt[channel++](x, y) = value;
  });
  return asphalt;
}

}  // namespace preview
}  // namespace riffle
#endif
