// How the deformers move points. Highway includes this once for each instruction set.
#if defined(RIFFLE_SURFACE_DEFORMERS_SIMD_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef RIFFLE_SURFACE_DEFORMERS_SIMD_HPP
#undef RIFFLE_SURFACE_DEFORMERS_SIMD_HPP
#else
#define RIFFLE_SURFACE_DEFORMERS_SIMD_HPP
#endif

#include "core/simd.hpp"
#include "surface/deformers.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {

struct Triple {
  Floats east, north, up;
};

HWY_INLINE Triple operator+(const Triple& a, const Triple& b) {
  return {a.east + b.east, a.north + b.north, a.up + b.up};
}
HWY_INLINE Triple operator-(const Triple& a, const Triple& b) {
  return {a.east - b.east, a.north - b.north, a.up - b.up};
}
HWY_INLINE Triple operator*(const Triple& a, Floats s) { return {a.east * s, a.north * s, a.up * s}; }
HWY_INLINE Triple all_zero() { return {zeros(), zeros(), zeros()}; }
HWY_INLINE Floats planar_length(Floats x, Floats y) { return hn::Sqrt(hn::MulAdd(x, x, y * y)); }

/// (1 − s²)² within ±1, and 0 beyond.
HWY_INLINE Floats bump(Floats s) {
  const Floats inside = hn::Max(hn::NegMulAdd(s, s, splat(1)), zeros());
  return inside * inside;
}

// An 11- or 10-bit float is the top of a 32-bit one whose exponent is 112 lower.
inline constexpr float small_float_scale = 0x1p112F;

template <int first_bit, int bits>
HWY_INLINE Floats unpack_small_float(Ints texel) {
  const Ints field = hn::And(hn::ShiftRight<first_bit>(texel), splat_int((1 << bits) - 1));
  return hn::BitCast(FloatTag(), hn::ShiftLeft<28 - bits>(field)) * splat(small_float_scale);
}

HWY_INLINE Triple offset_at(const surface::OffsetBuffer& buffer, Floats east, Floats north) {
  if (buffer.width == 0) return all_zero();
  const auto width = static_cast<float>(buffer.width);
  const auto height = static_cast<float>(buffer.height);
  const Floats x = (east - splat(buffer.origin.x)) * splat(1 / buffer.texel);
  const Floats y = (north - splat(buffer.origin.y)) * splat(1 / buffer.texel);
  const Floats inside = hn::Min(hn::Min(x, splat(width) - x), hn::Min(y, splat(height) - y));
  const Floats scale = clamp(inside * splat(1.0F / surface::offset_fade), 0, 1) * splat(buffer.range);
  if (!any(scale > zeros())) return all_zero();

  const Floats column = clamp(x - splat(0.5F), 0, width - 1);
  const Floats row = clamp(y - splat(0.5F), 0, height - 1);
  const auto* texels = reinterpret_cast<const std::int32_t*>(buffer.texels.row(0));
  const auto texel = [&](float right, float up) {
    const Ints start = hn::Mul(to_ints(hn::Min(hn::Floor(row) + splat(up), splat(height - 1))),
                               splat_int(static_cast<int>(buffer.texels.stride())));
    const Ints bits =
        hn::GatherIndex(IntTag(), texels, start + to_ints(hn::Min(hn::Floor(column) + splat(right), splat(width - 1))));
    return Triple{unpack_small_float<11, 11>(bits), unpack_small_float<22, 10>(bits), unpack_small_float<0, 11>(bits)};
  };
  const auto between = [](const Triple& a, const Triple& b, Floats t) { return a + (b - a) * t; };
  const Triple stored = between(between(texel(0, 0), texel(1, 0), wrap_unit(column)),
                                between(texel(0, 1), texel(1, 1), wrap_unit(column)), wrap_unit(row));
  return (stored - Triple{splat(1), splat(1), splat(1)}) * scale;
}

/// The point's new height. Water that is stopped rises by its velocity head, v²/2g.
HWY_INLINE Floats around_capsule(const surface::LocalCapsule& capsule, const Triple& point) {
  const Vec3 axis = capsule.to - capsule.from;
  const Triple along{splat(axis.x), splat(axis.y), splat(axis.z)};
  const Triple from = point - Triple{splat(capsule.from.x), splat(capsule.from.y), splat(capsule.from.z)};
  const Floats share = (from.east * along.east + from.north * along.north + from.up * along.up) *
                       splat(1 / std::max(dot(axis, axis), 1e-12F));
  const Triple away = (from - along * clamp(share, 0, 1)) * splat(1 / capsule.radius);
  const Floats radii = hn::Sqrt(away.east * away.east + away.north * away.north + away.up * away.up);
  const Vec2 head = capsule.velocity * (length(capsule.velocity) / (2 * gravity * capsule.radius));
  const Floats ahead = (away.east * splat(head.x) + away.north * splat(head.y)) / hn::Max(radii, splat(0.5F));
  const Floats swell = splat(surface::capsule_swell) + clamp(ahead, -surface::capsule_surge, surface::capsule_surge);
  // The ring runs from 0.6 to 2 radii.
  const Floats ring = bump((radii - splat(1.3F)) * splat(1 / 0.7F));
  return hn::MulAdd(hn::MulSub(swell, ring, bump(radii)), splat(capsule.radius), point.up);
}

/// The point's new height. The bottom grows with the distance to the outline, and that changes by no more than a point
/// moves. So a triangle no wider than the margin stays under the true bottom.
HWY_INLINE Floats under_hull(const surface::LocalHull& hull, const Triple& point) {
  const surface::BowArc arc(hull);
  const Floats east = point.east - splat(hull.keel.x);
  const Floats north = point.north - splat(hull.keel.y);
  const Floats ahead = east * splat(hull.forward.x) + north * splat(hull.forward.y);
  const Floats port = north * splat(hull.forward.x) - east * splat(hull.forward.y);
  const Floats x = ahead - splat(arc.centre.x);
  const Floats y = hn::Abs(port) - splat(arc.centre.y);
  const Floats past_sides =
      planar_length(hn::Max(x, zeros()), hn::Max(y, zeros())) + hn::Min(hn::Max(x, y), zeros()) - splat(arc.radius);
  const Floats outside = hn::Max(past_sides, splat(-hull.length / 2) - ahead) - splat(hull.margin);
  const Floats climb = clamp(hn::MulAdd(outside, splat(2 / hull.beam), splat(1)), 0, 1);
  const Floats bottom =
      splat(hull.keel.z) + ahead * splat(hull.slope.x) + port * splat(hull.slope.y) + climb * climb * splat(hull.rise);
  const Floats hold = bump(hn::Max(outside, zeros()) * splat(1 / (surface::hull_skirt * hull.beam)));
  return hn::NegMulAdd(hn::Max(point.up - bottom, zeros()), hold, point.up);
}

/// The height of a point that waves and offsets have moved, after the capsules and then the hulls.
HWY_INLINE Floats among_bodies(const surface::Deformers& deformers, const surface::Touching& touching, Triple point) {
  const auto apply = [&](const auto& listed, const std::vector<surface::Box>& boxes, const auto& move) {
    for (std::size_t at = 0; at < (listed ? listed->size() : boxes.size()); ++at) {
      const std::size_t index = listed ? (*listed)[at] : at;
      const auto& [low, high] = boxes[index];
      const Truths is_near = hn::And(hn::And(point.east > splat(low[0]), point.east < splat(high[0])),
                                     hn::And(point.north > splat(low[1]), point.north < splat(high[1])));
      if (any(is_near)) point.up = hn::IfThenElse(is_near, move(index), point.up);
    }
  };
  apply(touching.capsules, deformers.capsule_boxes,
        [&](std::size_t index) { return around_capsule(deformers.capsules[index], point); });
  apply(touching.hulls, deformers.hull_boxes,
        [&](std::size_t index) { return under_hull(deformers.hulls[index], point); });
  return point.up;
}

}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
