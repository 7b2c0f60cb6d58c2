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

/// A slice on its way through the drop.
struct Rays {
  DropShape shape;
  Vectors point;
  Vectors way;
  Floats share;
  Floats in;  // distances along the way that lie inside and outside
  Floats out;
  std::array<Exit, exits> left;
};

/// From points in the plane through the drop's middle. Returns false if every ray misses.
HWY_INLINE bool aim(const DropShape& shape, const Vectors& start, const Vectors& way, Rays& rays) {
  Floats deepest = splat(1);
  Floats inside_at = zeros();
  for (const float distance : {-0.6F, -0.3F, 0.0F, 0.3F, 0.6F}) {
    const Floats gap = outside(shape, along(start, way, splat(distance)));
    inside_at = hn::IfThenElse(gap < deepest, splat(distance), inside_at);
    deepest = hn::Min(gap, deepest);
  }
  rays.shape = shape;
  rays.point = start;
  rays.way = way;
  rays.share = hn::IfThenElseZero(deepest < zeros(), splat(1));
  rays.in = inside_at;
  rays.out = splat(-1.6F);
  return any(deepest < zeros());
}

/// Each step of a bisection waits for the one before, so the slices of a bundle take turns.
void move_to_surface(std::span<Rays> bundle) {
  for (int step = 0; step < 10; ++step) {
    for (Rays& rays : bundle) {
      const Floats middle = (rays.in + rays.out) * splat(0.5F);
      const Truths is_inside = outside(rays.shape, along(rays.point, rays.way, middle)) < zeros();
      rays.in = hn::IfThenElse(is_inside, middle, rays.in);
      rays.out = hn::IfThenElse(is_inside, rays.out, middle);
    }
  }
  for (Rays& rays : bundle) rays.point = along(rays.point, rays.way, (rays.in + rays.out) * splat(0.5F));
}

void follow(std::span<Rays> bundle) {
  for (int exit = 0; exit < exits; ++exit) {
    move_to_surface(bundle);
    const bool is_entering = exit == 0;
    for (Rays& rays : bundle) {
      const Split parts = split(rays.way, outward_normal(rays.shape, rays.point) * splat(is_entering ? 1 : -1),
                                is_entering ? 1 / water_index : water_index);
      const Floats reflected = rays.share * parts.reflectance;
      const Floats refracted = rays.share - reflected;
      rays.left[exit] = is_entering ? Exit{parts.reflected, reflected} : Exit{parts.refracted, refracted};
      rays.way = is_entering ? parts.refracted : parts.reflected;
      rays.share = is_entering ? refracted : reflected;
      rays.in = splat(0.01F);
      rays.out = splat(3);
    }
  }
}

/// Adds `gain` × Σ share × `radiance(way)` to the floats at `to`.
template <class Radiance>
HWY_INLINE void score(std::span<const Rays> bundle, const Radiance& radiance, float gain, float* to) {
  std::array<Floats, exits> sums;
  sums.fill(zeros());
  for (const Rays& rays : bundle) {
    for (int exit = 0; exit < exits; ++exit)
      sums[exit] = hn::MulAdd(radiance(rays.left[exit].way), rays.left[exit].share, sums[exit]);
  }
  Floats total = load(to);
  for (const Floats& sum : sums) total = hn::MulAdd(sum, splat(gain), total);
  store(total, to);
}

void trace_row(std::span<const DropSlice> slices, Vec3 to_eye, const DropLights& lights, float gain, int row,
               std::span<Plane> lit, Plane& ambient) {
  const float texel = 2 * drop_bound / static_cast<float>(ambient.width());
  // (1 − (1 − cos)/spread)² integrates over the sphere to 2π·spread/3.
  const float light_gain = gain * 3 / (2 * std::numbers::pi_v<float> * lights.spread);
  std::array<Rays, 12> room;
  for (int x = 0; x < ambient.width(); x += lanes) {
    // Bundles are cut before misses are dropped, so that sums group alike at any vector width.
    for (std::size_t first = 0; first < slices.size(); first += room.size()) {
      std::size_t hits = 0;
      for (const DropSlice& slice : slices.subspan(first, std::min(room.size(), slices.size() - first))) {
        const Vectors start{hn::MulAdd(counting_from(x) + splat(slice.offset), splat(texel), splat(-drop_bound)),
                            splat(slice.height * to_eye.z), splat(-slice.height * to_eye.y)};
        hits += aim(slice.shape, start, splat3(to_eye * -1), room[hits]) ? 1 : 0;
      }
      if (hits == 0) continue;
      const std::span bundle(room.data(), hits);
      follow(bundle);
      const auto sky = [](const Vectors& way)
                           HWY_ATTR { return clamp(hn::MulAdd(way.z, splat(5), splat(0.5F)), 0, 1); };
      score(bundle, sky, gain, ambient.row(row) + x);
      for (std::size_t light = 0; light < lit.size(); ++light) {
        const Vectors towards = splat3(lights.directions[light] * (1 / lights.spread));
        const Floats offset = splat(1 - 1 / lights.spread);
        const auto disc = [&](const Vectors& way) HWY_ATTR {
          const Floats near =
              hn::Max(hn::MulAdd(way.x, towards.x, hn::MulAdd(way.y, towards.y, hn::MulAdd(way.z, towards.z, offset))),
                      zeros());
          return near * near;
        };
        score(bundle, disc, light_gain, lit[light].row(row) + x);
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
