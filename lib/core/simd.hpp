// Vector helpers. Highway includes this once for each instruction set, hence the toggled guard.
#if defined(RIFFLE_CORE_SIMD_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef RIFFLE_CORE_SIMD_HPP
#undef RIFFLE_CORE_SIMD_HPP
#else
#define RIFFLE_CORE_SIMD_HPP
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

#include "core/grid.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, max_lanes>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Truths = hn::Mask<FloatTag>;

inline constexpr int lanes = static_cast<int>(hn::MaxLanes(FloatTag()));

HWY_INLINE Floats splat(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Ints splat_int(int value) { return hn::Set(IntTag(), value); }
HWY_INLINE Floats zeros() { return hn::Zero(FloatTag()); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(FloatTag(), from); }
HWY_INLINE void store(Floats value, float* to) { hn::StoreU(value, FloatTag(), to); }
HWY_INLINE Floats gather(const float* base, Ints index) { return hn::GatherIndex(FloatTag(), base, index); }
HWY_INLINE Ints to_ints(Floats whole) { return hn::ConvertTo(IntTag(), whole); }
HWY_INLINE Floats to_floats(Ints value) { return hn::ConvertTo(FloatTag(), value); }
HWY_INLINE bool any(Truths mask) { return !hn::AllFalse(FloatTag(), mask); }
HWY_INLINE float largest(Floats value) { return hn::GetLane(hn::MaxOfLanes(FloatTag(), value)); }

/// first, first + 1, …
HWY_INLINE Floats counting_from(int first) { return hn::Iota(FloatTag(), 0) + splat(static_cast<float>(first)); }

HWY_INLINE Floats clamp(Floats x, float low, float high) { return hn::Min(hn::Max(x, splat(low)), splat(high)); }
HWY_INLINE Floats blend(Floats a, Floats b, Floats t) { return hn::MulAdd(b - a, t, a); }
HWY_INLINE Floats wrap_unit(Floats x) { return x - hn::Floor(x); }

/// c[0] + c[1]·x + c[2]·x² + …
template <std::size_t count>
HWY_INLINE Floats polynomial(Floats x, const std::array<float, count>& c) {
  Floats sum = splat(c[count - 1]);
  for (std::size_t power = count - 1; power-- > 0;) sum = hn::MulAdd(sum, x, splat(c[power]));
  return sum;
}

/// x^(−1/3) for positive x, within 2e-5 of its size. Dividing the exponent bits by −3 guesses within 4%, and two
/// Newton steps follow.
HWY_INLINE Floats inverse_cube_root(Floats x) {
  const Floats bits = to_floats(hn::BitCast(IntTag(), x));
  Floats root = hn::BitCast(FloatTag(), to_ints(hn::MulAdd(bits, splat(-1.0F / 3), splat(1419910400.0F))));
  const Floats third = x * splat(1.0F / 3);
  for (int step = 0; step < 2; ++step) root = root * hn::NegMulAdd(third * root, root * root, splat(4.0F / 3));
  return root;
}

/// Four texels around each lane's point, as offsets into planes of one stride.
struct Taps {
  Ints south_west, south_east, north_west, north_east;
  Floats across, up;

  /// At (`east`, `north`) texels from the texel (`x`, `y`); apart, they keep their precision on a large plane. Edges
  /// clamp.
  static HWY_INLINE Taps clamped(const Plane& plane, Floats x, Floats y, Floats east, Floats north) {
    const auto column = [&](float step) {
      return clamp(x + hn::Floor(east) + splat(step), 0, static_cast<float>(plane.width() - 1));
    };
    const auto row = [&](float step) {
      return clamp(y + hn::Floor(north) + splat(step), 0, static_cast<float>(plane.height() - 1));
    };
    return between(plane, column(0), column(1), row(0), row(1), wrap_unit(east), wrap_unit(north));
  }

  /// The plane tiles the unit square, with texel centres half a texel inside it.
  static HWY_INLINE Taps tiling(const Plane& plane, Floats u, Floats v) {
    const Floats width = splat(static_cast<float>(plane.width()));
    const Floats height = splat(static_cast<float>(plane.height()));
    const Floats x = hn::MulAdd(wrap_unit(u), width, splat(-0.5F));
    const Floats y = hn::MulAdd(wrap_unit(v), height, splat(-0.5F));
    const Floats west = hn::Floor(x);
    const Floats south = hn::Floor(y);
    const auto lower = [](Floats index, Floats size) { return index + hn::IfThenElseZero(index < zeros(), size); };
    const auto upper = [](Floats index, Floats size) { return hn::IfThenElseZero(index < size, index); };
    return between(plane, lower(west, width), upper(west + splat(1), width), lower(south, height),
                   upper(south + splat(1), height), x - west, y - south);
  }

  HWY_INLINE Floats operator()(const Plane& plane) const {
    const float* base = plane.row(0);
    return blend(blend(gather(base, south_west), gather(base, south_east), across),
                 blend(gather(base, north_west), gather(base, north_east), across), up);
  }

 private:
  static HWY_INLINE Taps between(const Plane& plane, Floats west, Floats east, Floats south, Floats north,
                                 Floats across, Floats up) {
    const Ints stride = splat_int(static_cast<int>(plane.stride()));
    const Ints low = hn::Mul(to_ints(south), stride);
    const Ints high = hn::Mul(to_ints(north), stride);
    return {low + to_ints(west), low + to_ints(east), high + to_ints(west), high + to_ints(east), across, up};
  }
};

}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
