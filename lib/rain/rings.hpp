#pragma once

#include <optional>
#include <vector>

#include "core/grid.hpp"
#include "core/loop.hpp"
#include "core/random.hpp"
#include "rain/rain_model.hpp"

// Ripples as the sum of every drop's own rings, on a tile that wraps in space and time.
namespace riffle::rain {

struct RingSettings {
  double lifetime = 0.8;
  std::optional<double> smallest_drop;

  void describe(Fields& fields);
};

struct RingTile {
  double size;  // m
  int resolution;
  Loop loop;
  double lifetime;  // s
  float strength = 1;
  Vec2 drift{};  // of the surface, m/s
};

struct Landing {
  Vec2 position;  // m
  int frame;
  int crater;  // an index
};

/// One ring at one moment, in texels.
struct LiveRing {
  Vec2 centre;
  float reach;
  int first;  // its profile's place among the samples
  int last;   // the first of its two closing zeros, counted from there
};

/// The rings that touch each band of rows. One that crosses the north or south edge is listed again a tile away.
using RingBands = std::vector<std::vector<LiveRing>>;
inline constexpr int band_rows = 16;

class RingField {
 public:
  /// `craters` are radii, m.
  RingField(const RingTile& tile, const std::vector<double>& craters, const std::vector<Landing>& landings);

  /// With drops of `smallest_drop` and more landing at random, as many as the weather brings.
  static RingField in_rain(RingTile tile, const Weather& weather, double smallest_drop, Random random);

  /// In metres.
  [[nodiscard]] Plane height(int frame) const;
  /// East, north and up, from what `height` gave.
  [[nodiscard]] Image normal(const Plane& height) const;

  [[nodiscard]] int resolution() const { return tile_.resolution; }
  [[nodiscard]] RingBands live(int frame) const;
  [[nodiscard]] const std::vector<float>& samples() const { return samples_; }
  [[nodiscard]] float samples_per_texel() const { return samples_per_texel_; }

 private:
  RingTile tile_;
  int ages_;  // frames in a lifetime
  float samples_per_texel_;
  std::vector<float> samples_;  // profiles by crater, then age
  std::vector<int> starts_{0};  // of each, and the end of the last
  std::vector<std::vector<Landing>> by_frame_;
};

/// How many drops land on the tile in a loop.
double count_landings(const RingTile& tile, const Weather& weather, double smallest_drop);

}  // namespace riffle::rain
