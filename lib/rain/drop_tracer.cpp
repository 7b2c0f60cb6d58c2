// A ray from the eye splits at each meeting with the surface by Fresnel's equations. It leaves by reflection, by two
// refractions, or after one or two reflections inside, and each of these parts is scored against every light at once.
#include "rain/drop_tracer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rain/drop_tracer.cpp"
#include <hwy/foreach_target.h>

#include "rain/simd_vector.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

using namespace rain;

constexpr float water_index = 1.333F;
constexpr int exits = 4;

/// About how far a point is outside the drop.
HWY_INLINE Floats outside(const DropShape& shape, const Vectors& point) {
  const Floats distance = length(point) + splat(1e-6F);
  const Vectors unit = point * (splat(1) / distance);
  const Floats high = unit.z * unit.z;
  const Floats sway = hn::MulAdd(unit.x, splat(shape.sway.x), unit.y * splat(shape.sway.y));
  return distance - splat(1) - hn::MulAdd(high, splat(1.5F), splat(-0.5F)) * splat(shape.stretch) -
         hn::MulAdd(high, splat(7.5F), splat(-1.5F)) * sway;
}

HWY_INLINE Vectors outward_normal(const DropShape& shape, const Vectors& point) {
  const Floats per_distance = splat(1) / (length(point) + splat(1e-6F));
  const Vectors unit = point * per_distance;
  const Floats lobe = hn::MulAdd(unit.z * unit.z, splat(7.5F), splat(-1.5F));
  const Floats sway = hn::MulAdd(unit.x, splat(shape.sway.x), unit.y * splat(shape.sway.y));
  const Vectors slope{lobe * splat(shape.sway.x), lobe * splat(shape.sway.y),
                      unit.z * hn::MulAdd(sway, splat(15), splat(3 * shape.stretch))};
  const Vectors normal = unit - (slope - unit * dot(unit, slope)) * per_distance;
  return normal * (splat(1) / (length(normal) + splat(1e-6F)));
}

/// Where a ray crosses the surface between a distance that is inside and one that is outside.
Vectors crossing(const DropShape& shape, const Vectors& from, const Vectors& way, Floats in, Floats out) {
  for (int step = 0; step < 10; ++step) {
    const Floats middle = (in + out) * splat(0.5F);
    const Truths is_inside = outside(shape, along(from, way, middle)) < zeros();
    in = hn::IfThenElse(is_inside, middle, in);
    out = hn::IfThenElse(is_inside, out, middle);
  }
  return along(from, way, (in + out) * splat(0.5F));
}

struct Split {
  Vectors reflected;
  Vectors refracted;
  Floats reflectance;
};

/// `normal` faces the ray, and `ratio` is the index before over that after. Past the critical angle, all reflects.
HWY_INLINE Split split(const Vectors& way, const Vectors& normal, float ratio) {
  const Floats eta = splat(ratio);
  const Floats before = hn::Max(hn::Neg(dot(way, normal)), splat(1e-4F));
  const Floats after = hn::Sqrt(hn::Max(splat(1) - eta * eta * (splat(1) - before * before), zeros()));
  const Floats across = (eta * before - after) / (eta * before + after);
  const Floats within = (before - eta * after) / (before + eta * after);
  return {along(way, normal, before + before), along(way * eta, normal, eta * before - after),
          hn::MulAdd(across, across, within * within) * splat(0.5F)};
}

struct Exit {
  Vectors way;
  Floats share;
};

/// From points in the plane through the drop's middle. Returns false if every ray misses.
bool follow(const DropShape& shape, const Vectors& start, Vectors way, std::array<Exit, exits>& out) {
  Floats deepest = splat(1);
  Floats inside_at = zeros();
  for (const float distance : {-0.6F, -0.3F, 0.0F, 0.3F, 0.6F}) {
    const Floats gap = outside(shape, along(start, way, splat(distance)));
    inside_at = hn::IfThenElse(gap < deepest, splat(distance), inside_at);
    deepest = hn::Min(gap, deepest);
  }
  if (!any(deepest < zeros())) return false;
  Floats share = hn::IfThenElseZero(deepest < zeros(), splat(1));
  Vectors point = crossing(shape, start, way, inside_at, splat(-1.6F));
  Split parts = split(way, outward_normal(shape, point), 1 / water_index);
  out[0] = {parts.reflected, share * parts.reflectance};
  share = share - out[0].share;
  way = parts.refracted;
  for (int exit = 1; exit < exits; ++exit) {
    point = crossing(shape, point, way, splat(0.01F), splat(3));
    parts = split(way, outward_normal(shape, point) * splat(-1), water_index);
    out[exit] = {parts.refracted, share * (splat(1) - parts.reflectance)};
    share = share * parts.reflectance;
    way = parts.reflected;
  }
  return true;
}

void trace_row(std::span<const DropSlice> slices, Vec3 to_eye, const DropLights& lights, float gain, int row,
               std::span<Plane> lit, Plane& ambient) {
  const float texel = 2 * drop_bound / static_cast<float>(ambient.width());
  // (1 − (1 − cos)/spread)² integrates over the sphere to 2π·spread/3.
  const Floats light_gain = splat(gain * 3 / (2 * std::numbers::pi_v<float> * lights.spread));
  for (int x = 0; x < ambient.width(); x += lanes) {
    const auto add = [&](Plane& plane, Floats value, Floats scale) {
      store(hn::MulAdd(value, scale, load(plane.row(row) + x)), plane.row(row) + x);
    };
    for (const DropSlice& slice : slices) {
      const Vectors start{hn::MulAdd(counting_from(x) + splat(slice.offset), splat(texel), splat(-drop_bound)),
                          splat(slice.height * to_eye.z), splat(-slice.height * to_eye.y)};
      std::array<Exit, exits> out;
      if (!follow(slice.shape, start, splat3(to_eye * -1), out)) continue;
      for (const Exit& exit : out)
        add(ambient, exit.share * clamp(hn::MulAdd(exit.way.z, splat(5), splat(0.5F)), 0, 1), splat(gain));
      for (std::size_t light = 0; light < lit.size(); ++light) {
        const Vectors towards = splat3(lights.directions[light] * (1 / lights.spread));
        Floats sum = zeros();
        for (const Exit& exit : out) {
          const Floats near = clamp(dot(exit.way, towards) + splat(1 - 1 / lights.spread), 0, 1);
          sum = hn::MulAdd(near * near, exit.share, sum);
        }
        add(lit[light], sum, light_gain);
      }
    }
  }
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(trace_row);

void rain::trace_drop(std::span<const DropSlice> slices, Vec3 to_eye, const DropLights& lights, float gain, int row,
                      std::span<Plane> lit, Plane& ambient) {
  HWY_DYNAMIC_DISPATCH(trace_row)(slices, to_eye, lights, gain, row, lit, ambient);
}
}  // namespace riffle
#endif
