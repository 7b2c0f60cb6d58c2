// Water in the pores traps light, so a soaked material keeps f = mix(1, 0.2, porosity) of its colour, and loses half
// as much of its roughness (after Lagarde). Standing water then replaces the surface with its own.
#include "rain/wetting.hpp"

#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rain/wetting.cpp"
#include <hwy/foreach_target.h>

#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

using namespace rain;

constexpr float covering_depth = 5e-4F;  // m; shallower water lets the ground's grain through
constexpr float dry_reflectance = 0.04F;
constexpr float water_reflectance = 0.02F;

HWY_INLINE Floats ease(Floats x) {
  const Floats t = clamp(x, 0, 1);
  return t * t * hn::NegMulAdd(t, splat(2), splat(3));
}

void wetness_row(const FloodMap& map, Moment moment, int y, Image& wet) {
  const Floats risen = splat(std::sqrt(moment.flood));
  const Floats evaporated = splat(moment.evaporated);
  const Floats soaked = splat(saturate(8 * moment.flood));
  for (int x = 0; x < wet[0].width(); x += lanes) {
    const auto here = [&](FloodMap::Channel channel) { return load(map.planes[channel].row(y) + x); };
    const Floats onset = here(FloodMap::onset);
    const Floats filled = clamp((risen - onset) / hn::Max(splat(1) - onset, splat(1e-3F)), 0, 1);
    const Floats depth = here(FloodMap::depth) * splat(map.deepest) * filled - evaporated;
    const Floats water = ease(depth * splat(1 / covering_depth));
    const Floats held =
        hn::MulAdd(here(FloodMap::damp), splat(map.deepest * moment.flood), here(FloodMap::open) * splat(map.film));
    store(hn::Max(water, ease((held * soaked - evaporated) * splat(1 / map.film))), wet[0].row(y) + x);
    store(water, wet[1].row(y) + x);
  }
}

void wet_material_row(const Image& dry, const Image& wetness, int y, Image& wet) {
  using namespace material;
  for (int x = 0; x < wet[0].width(); x += lanes) {
    const auto here = [&](Channel channel) { return load(dry[channel].row(y) + x); };
    const auto put = [&](Channel channel, Floats value) { store(value, wet[channel].row(y) + x); };
    const Floats water = load(wetness[1].row(y) + x);
    const Floats bare = splat(1) - water;
    const Floats lost = splat(0.8F) * here(porosity) * load(wetness[0].row(y) + x);
    for (const Channel colour : {red, green, blue}) put(colour, here(colour) * (splat(1) - lost));
    put(roughness, here(roughness) * hn::NegMulAdd(lost, splat(0.5F), splat(1)) * bare);
    put(reflectance, blend(splat(dry_reflectance), splat(water_reflectance), water));
    const Floats across = here(east) * bare;
    const Floats along = here(north) * bare;
    const Floats above = hn::MulAdd(here(up), bare, water);
    const Floats scale =
        splat(1) /
        hn::Sqrt(hn::MulAdd(across, across, hn::MulAdd(along, along, hn::MulAdd(above, above, splat(1e-20F)))));
    put(east, across * scale);
    put(north, along * scale);
    put(up, above * scale);
  }
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(wetness_row);
HWY_EXPORT(wet_material_row);

Image rain::wetness(const FloodMap& map, Moment moment) {
  Image wet = make_image(map.planes[0].width(), map.planes[0].height(), 2);
  parallel_for(wet[0].height(), [&](int y) { HWY_DYNAMIC_DISPATCH(wetness_row)(map, moment, y, wet); });
  return wet;
}

Image rain::wet_material(const Image& dry, const Image& wetness) {
  Image wet = make_image(dry[0].width(), dry[0].height(), material::channels);
  parallel_for(wet[0].height(), [&](int y) { HWY_DYNAMIC_DISPATCH(wet_material_row)(dry, wetness, y, wet); });
  return wet;
}
}  // namespace riffle
#endif
