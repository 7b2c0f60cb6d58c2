// A 3-D vector in each lane. Highway includes this once for each instruction set, hence the toggled guard.
#if defined(RIFFLE_RAIN_SIMD_VECTOR_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef RIFFLE_RAIN_SIMD_VECTOR_HPP
#undef RIFFLE_RAIN_SIMD_VECTOR_HPP
#else
#define RIFFLE_RAIN_SIMD_VECTOR_HPP
#endif

#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {

struct Vectors {
  Floats x, y, z;
};

/// From anything with three members.
template <class Triple>
HWY_INLINE Vectors splat3(const Triple& triple) {
  const auto& [x, y, z] = triple;
  return {splat(x), splat(y), splat(z)};
}

HWY_INLINE Vectors operator+(const Vectors& a, const Vectors& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Vectors operator-(const Vectors& a, const Vectors& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Vectors operator*(const Vectors& a, Floats s) { return {a.x * s, a.y * s, a.z * s}; }

/// from + way × distance
HWY_INLINE Vectors along(const Vectors& from, const Vectors& way, Floats distance) {
  return {hn::MulAdd(way.x, distance, from.x), hn::MulAdd(way.y, distance, from.y),
          hn::MulAdd(way.z, distance, from.z)};
}

HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) {
  return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, a.z * b.z));
}
HWY_INLINE Floats length(const Vectors& a) { return hn::Sqrt(dot(a, a)); }
HWY_INLINE Vectors cross(const Vectors& a, const Vectors& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Writes (east, north, 1) at unit length.
HWY_INLINE void store_normal(Floats east, Floats north, int x, int y, Image& normal) {
  const Floats up = splat(1) / hn::Sqrt(hn::MulAdd(east, east, hn::MulAdd(north, north, splat(1))));
  store(east * up, normal[0].row(y) + x);
  store(north * up, normal[1].row(y) + x);
  store(up, normal[2].row(y) + x);
}

}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
