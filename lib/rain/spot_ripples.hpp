#pragma once

#include <array>

#include "core/grid.hpp"
#include "core/loop.hpp"

// Ripples animated from a spot map, in the manner of Lagarde: four shifted copies of the map, each at its own rate.
namespace riffle::rain {

inline constexpr int ripple_layers = 4;

/// From 0 to 1. Each quarter brings in a layer, and takes four times the rain: they are whole at about 0.6, 3, 12 and
/// 50 mm/h.
double ripple_intensity(double rain_rate);

/// How many rings each layer's spots make in a loop: the whole numbers nearest to their natural rates.
std::array<int, ripple_layers> ripple_cycles(double seconds);

/// How far each layer is through its cycle at a frame, from 0 to 1.
std::array<float, ripple_layers> ripple_times(const Loop& loop, int frame);

class SpotRipples {
 public:
  /// `spots` is rounded to eight bits, as a game holds it.
  SpotRipples(const Image& spots, float intensity, float strength);

  /// East, north, up.
  [[nodiscard]] Image normal(const std::array<float, ripple_layers>& times) const;

  [[nodiscard]] const Grid<int>& texels() const { return texels_; }
  [[nodiscard]] float intensity() const { return intensity_; }
  [[nodiscard]] float strength() const { return strength_; }

 private:
  Grid<int> texels_;  // RGBA8, with each row twice over so that a shifted read need not wrap
  float intensity_;
  float strength_;
};

}  // namespace riffle::rain
