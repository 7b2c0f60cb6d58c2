#pragma once

#include "core/math.hpp"
#include "core/random.hpp"

namespace riffle {

/// Smooth gradient noise within about ±1, with features one unit across. With a `period` it tiles.
inline float noise(Random random, float x, float y, int period = 0) {
  const int column = floor_to_int(x);
  const int row = floor_to_int(y);
  const float u = x - static_cast<float>(column);
  const float v = y - static_cast<float>(row);
  const auto corner = [&](int i, int j) {
    const int across = period > 0 ? wrap(column + i, period) : column + i;
    const int up = period > 0 ? wrap(row + j, period) : row + j;
    const std::uint32_t bits = random.bits(across, up);
    const float gradient_x = static_cast<float>(bits & 0xffffU) * 0x1p-14F - 2;
    const float gradient_y = static_cast<float>(bits >> 16U) * 0x1p-14F - 2;
    return gradient_x * (u - static_cast<float>(i)) + gradient_y * (v - static_cast<float>(j));
  };
  const auto ease = [](float t) { return t * t * t * (t * (t * 6 - 15) + 10); };
  return mix(mix(corner(0, 0), corner(1, 0), ease(u)), mix(corner(0, 1), corner(1, 1), ease(u)), ease(v));
}

/// Octaves of `noise`, each half the size and `gain` times the strength of the last.
inline float fractal_noise(Random random, float x, float y, int octaves, float gain = 0.5F, int period = 0) {
  float sum = 0;
  float strength = 1;
  for (int octave = 0; octave < octaves; ++octave) {
    const auto frequency = static_cast<float>(1 << octave);
    sum += strength * noise(random.stream(octave), x * frequency, y * frequency, period << octave);
    strength *= gain;
  }
  return sum;
}

}  // namespace riffle
