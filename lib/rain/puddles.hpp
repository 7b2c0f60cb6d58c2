#pragma once

#include "core/filters.hpp"
#include "core/random.hpp"
#include "rain/flood.hpp"
#include "rain/rain_model.hpp"

namespace riffle::rain {

/// Tiling ground, for where there is no heightmap.
struct NoiseGround {
  double size = 4;
  double relief = 0.025;
  int hollows = 4;

  void describe(Fields& fields);
  [[nodiscard]] Plane heights(int resolution, Random random) const;
};

struct PuddleSettings {
  double duration = 900;
  double evaporation = 0.5;
  double film = 1;
  double rim = 0.08;

  void describe(Fields& fields);
  /// What the whole shower brings, m.
  [[nodiscard]] double rain(const Weather& weather) const { return weather.rain_rate * 1e-3 * duration / 3600; }
  /// How fast a level falls afterwards, m/s.
  [[nodiscard]] double drying_speed(const Weather& weather) const;
};

/// All that a shader needs to wet the ground at any moment of a shower.
struct FloodMap {
  /// From 0 to 1. `onset` is the square root of the share of the shower at which water arrives. `depth` is that at
  /// the shower's end, and `damp` the same spread past the shore, both as shares of `deepest`. `open` is 0 under roofs.
  enum Channel { onset, depth, damp, open };

  Image planes;
  float deepest = 0;  // m
  float film = 0;     // m
};

FloodMap make_flood_map(const Catchment& ground, const Flood& flood, double rain, double cell_size,
                        const PuddleSettings& settings);

struct Moment {
  float flood;       // the share of the shower that has fallen
  float evaporated;  // m, since it ended
};

/// The rain takes the first quarter of a loop and the drying the rest, each slow at first, when the most changes.
Moment moment_at(const FloodMap& map, float phase);

}  // namespace riffle::rain
