#include "preview/rain/wet_street.hpp"

#include "core/noise.hpp"
#include "core/parallel.hpp"

namespace riffle::preview {

WetStreet::WetStreet(const Alley& alley, const Pinhole& camera, const Paving& paving)
    : view_(alley, camera),
      dry_(view_.drape(paving.dry, paving.dry_size)),
      flood_{view_.drape(paving.flood.planes, paving.flood_size), paving.flood.deepest, paving.flood.film} {}

Picture WetStreet::draw(rain::Moment moment, const Image& ripples, float ripple_size) const {
  using namespace rain::material;
  const Image wetness = rain::wetness(flood_, moment);
  Image wet = rain::wet_material(dry_, wetness);
  const Image waves = ripples.empty() ? Image() : view_.drape(ripples, ripple_size);
  for_each_cell(wet[0].width(), wet[0].height(), [&](int x, int y) {
    // While the film lasts, it fills the grain and shines more than soaked pores alone would.
    const float film = square(square(wetness[0](x, y)));
    wet[roughness](x, y) *= 1 - 0.35F * film;
    Vec3 normal{wet[east](x, y), wet[north](x, y), wet[up](x, y) * (1 + film)};
    if (!waves.empty()) normal = mix(normal, {waves[0](x, y), waves[1](x, y), waves[2](x, y)}, wetness[1](x, y));
    normal = normalized(normal);
    wet[east](x, y) = normal.x;
    wet[north](x, y) = normal.y;
    wet[up](x, y) = normal.z;
  });
  return view_.shade(wet);
}

StockPaving::StockPaving(float flooding) : asphalt_(make_asphalt(512)) {
  constexpr int side = 384;
  constexpr int hollows = 5;
  const Plane depth = generate(side, side, [&](int x, int y) {
    const Vec2 at = Vec2{static_cast<float>(x), static_cast<float>(y)} * (1.0F / side);
    const float near = smoothstep(0.2F, 0.05F, length(at - Vec2{0.51F, 0.09F}));
    const float bumps = fractal_noise(Random(3), hollows * at.x, hollows * at.y, 5, 0.5F, hollows);
    return saturate(0.5F * bumps + 0.9F * (flooding - 0.5F) + 1.1F * flooding * near);
  });
  Plane open(side, side);
  open.fill(1);
  flood_ = {image_of(Plane(side, side), depth.clone(), depth.clone(), std::move(open)), deepest, 0.001F};
}

}  // namespace riffle::preview
