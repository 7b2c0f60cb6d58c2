#pragma once

#include <algorithm>
#include <array>

#include "core/vector.hpp"

namespace riffle {
class Fields;
}

// The one model of rain that every kind shares, so that a set baked together agrees with itself. Drop diameters are
// in mm, as the literature gives them.
namespace riffle::rain {

inline constexpr double water_density = 1000;      // kg/m³
inline constexpr double surface_tension = 0.0728;  // N/m
inline constexpr double viscosity = 1e-3;          // Pa·s
inline constexpr double largest_drop = 5.8;        // mm; larger ones break up as they fall

struct Wind {
  double speed = 0;
  double direction = 0;

  void describe(Fields& fields);
  /// East and north, m/s.
  [[nodiscard]] Vec2 velocity() const;
};

/// Its keys stand at the top level of a recipe.
struct Weather {
  double rain_rate = 10;
  Wind wind;

  void describe(Fields& fields);
};

/// In still air at sea level, m/s: Gunn and Kinzer's 1949 measurements, interpolated.
double terminal_speed(double diameter);

/// Λ of Marshall and Palmer's N(D) = 8000·exp(−ΛD) drops per m³ and mm, in 1/mm.
double size_slope(double rain_rate);

/// The drops from some diameter up to `largest_drop`.
class DropSizes {
 public:
  /// Those in a volume of air, N(D). `count` is per m³.
  static DropSizes in_air(double rain_rate, double smallest = 0);
  /// Those that land on level ground, N(D)·v(D), which favours the fast ones. `count` is per m² and second.
  static DropSizes landing(double rain_rate, double smallest = 0);

  [[nodiscard]] double count() const { return below_.back(); }
  /// The diameter that the share `rank` of the drops lie below. A uniform random rank samples the sizes.
  [[nodiscard]] double diameter(double rank) const;

 private:
  static constexpr int steps = 512;

  DropSizes(double rain_rate, double smallest, bool by_speed);

  double smallest_;
  double step_;
  std::array<double, steps + 1> below_{};
};

/// Half of the rain's water is in drops smaller than this.
double median_volume_diameter(double rain_rate);

/// Where the drops that one notices begin, whose rings and splashes stand out from the rest: some 30 to 200 of them
/// land on a square metre each second.
inline double noticeable_diameter(double rain_rate) { return std::min(1.5 * median_volume_diameter(rain_rate), 4.0); }

/// Of the hollow that a drop makes in deep water at `speed`, m.
double crater_radius(double diameter, double speed);

/// Of a wave on deep water under gravity and surface tension, rad/s.
double ripple_frequency(double wave_number);

}  // namespace riffle::rain
