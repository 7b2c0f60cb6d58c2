#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <vector>

namespace riffle {

inline constexpr float gravity = 9.81F;  // m/s²
inline constexpr double pi = std::numbers::pi;

template <class T>
constexpr T square(T x) {
  return x * x;
}

template <class T>
constexpr T mix(T a, T b, float t) {
  return a + (b - a) * t;
}

constexpr float saturate(float x) { return std::clamp(x, 0.0F, 1.0F); }

/// 0 at `from`, 1 at `to`, smooth between. `from` may be the larger.
constexpr float smoothstep(float from, float to, float x) {
  const float t = saturate((x - from) / (to - from));
  return t * t * (3 - 2 * t);
}

template <class T>
T fraction(T x) {
  return x - std::floor(x);
}

constexpr int divide_up(int count, int step) { return (count + step - 1) / step; }
constexpr int round_up(int count, int step) { return divide_up(count, step) * step; }

/// `index` modulo `period`, never negative.
constexpr int wrap(int index, int period) {
  const int rest = index % period;
  return rest < 0 ? rest + period : rest;
}

/// std::floor as an int, without the library call that baseline x86-64 needs.
constexpr int floor_to_int(float x) {
  const int truncated = static_cast<int>(x);
  return truncated - (x < static_cast<float>(truncated) ? 1 : 0);
}

constexpr double radians(double degrees) { return degrees * pi / 180; }

/// The value that a share `rank` of `values` lies below; 0 when there are none.
template <class T>
T quantile(std::vector<T> values, double rank) {
  if (values.empty()) return T{};
  const auto index = static_cast<std::ptrdiff_t>(rank * static_cast<double>(values.size() - 1) + 0.5);
  std::nth_element(values.begin(), values.begin() + index, values.end());
  return values[index];
}

}  // namespace riffle
