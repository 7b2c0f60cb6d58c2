#pragma once

#include "core/loop.hpp"
#include "rain/rainfall.hpp"

// Tiling pictures of a slab of rain, for layers too far away for particles.
namespace riffle::rain {

struct SheetSettings {
  double size = 2;
  double depth = 2;
  int resolution = 512;
  int budget = 3000;

  void describe(Fields& fields);
};

/// The slab seen looking north.
class RenderedSheet {
 public:
  RenderedSheet(const SheetSettings& settings, const Weather& weather, double exposure, Random random);

  /// The share of each texel's exposure for which drops cover it.
  [[nodiscard]] Plane frame(const Loop& loop, int frame) const;
  /// The drops' mean velocity, right and down, in tiles a second.
  [[nodiscard]] Vec2 scroll() const;

 private:
  SheetSettings settings_;
  float exposure_;
  std::vector<RainDrop> drops_;
};

/// What is left of a side of footage once its ends are blended together.
constexpr int tiling_side(int side) { return side - side / 8; }

/// The rain in frames from a still camera: how much brighter each is than their median, made to tile.
Image extract_sheets(const Image& footage);

}  // namespace riffle::rain
