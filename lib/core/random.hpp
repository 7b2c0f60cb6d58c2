#pragma once

#include <cstdint>

// Random numbers are hashes of (seed, stream, element), so they do not depend on order, threads or compiler.
namespace riffle {

/// A 32-bit finaliser (Wellons' "lowbias32" constants).
constexpr std::uint32_t scramble(std::uint32_t x) {
  x = (x ^ (x >> 16U)) * 0x7feb352dU;
  x = (x ^ (x >> 15U)) * 0x846ca68bU;
  return x ^ (x >> 16U);
}

class Random {
 public:
  constexpr explicit Random(std::uint32_t seed) : key_(scramble(seed + 0x9e3779b9U)) {}

  /// An independent generator.
  [[nodiscard]] constexpr Random stream(int name) const { return Random(bits(name)); }
  [[nodiscard]] constexpr std::uint32_t bits(int element) const {
    return scramble(key_ ^ (static_cast<std::uint32_t>(element) * 0x9e3779b9U));
  }
  [[nodiscard]] constexpr std::uint32_t bits(int x, int y) const {
    return scramble(key_ ^ (static_cast<std::uint32_t>(x) * 0x9e3779b9U + static_cast<std::uint32_t>(y) * 0x85ebca6bU));
  }
  /// Uniform in [0, 1).
  [[nodiscard]] constexpr float uniform(int element) const {
    return static_cast<float>(bits(element) >> 8U) * 0x1p-24F;
  }
  [[nodiscard]] constexpr float between(int element, float low, float high) const {
    return low + (high - low) * uniform(element);
  }

 private:
  std::uint32_t key_;
};

}  // namespace riffle
