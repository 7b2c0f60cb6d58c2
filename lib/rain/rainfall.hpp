#pragma once

#include <riffle/rainfall.hpp>
#include <vector>

#include "core/grid.hpp"
#include "core/random.hpp"
#include "rain/rain_model.hpp"

namespace riffle::rain {

struct VolumeSettings {
  double clip_radius = 10;
  double near_clip = 0.3;
  double height = 10;
  int budget = 100'000;

  void describe(Fields& fields);
  [[nodiscard]] double cubic_metres() const { return square(2 * clip_radius) * height; }
  [[nodiscard]] RainVolume looping_in(double seconds) const;
};

/// The drops that a budget has room for: the largest, since a drop shows by its cross-section.
struct Selection {
  double real_count;  // of all sizes
  int count;
  double smallest;  // mm
};

Selection select_drops(const DropSizes& all, double extent, int budget);

/// The share of the rain's whole cross-section that drops of `smallest` and more have.
double visible_share(double rain_rate, double smallest);

/// Spread through a box with one corner at the origin. Any leading part of the list is a fair sample.
std::vector<RainDrop> make_drops(const Weather& weather, const Selection& selection, Vec3 box, Random random);
std::vector<RainDrop> make_drops(const Weather& weather, const VolumeSettings& volume, Random random);

/// One record of `impacts.bin`.
struct Impact {
  std::array<float, 3> position;
  float diameter;  // m
  std::array<float, 3> velocity;
  float time;  // s into the loop
};

/// Drops landing on the highest surface over each cell, in order of time.
std::vector<Impact> make_impacts(const Weather& weather, const Selection& selection, const RainCover& cover,
                                 double seconds, Random random);

inline RainCover cover_of(const Plane& heights, double cell_size) {
  return {heights.row(0), heights.width(), heights.height(), heights.stride(), static_cast<float>(cell_size)};
}

}  // namespace riffle::rain
