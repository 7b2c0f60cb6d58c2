#pragma once

#include <vector>

#include "core/grid.hpp"

namespace riffle::rain {

/// The height of the water around an impact, by distance: the linear solution for deep water, in which long waves
/// run on gravity, short ones on surface tension, and both leave a calm centre behind.
class RingSolver {
 public:
  /// Waves shorter than `shortest` are left out, and all have faded by `lifetime`.
  RingSolver(double shortest, double lifetime);

  /// Between a profile's samples, m.
  [[nodiscard]] float step() const { return static_cast<float>(step_); }

  /// Heights from the centre outward, m, `age` seconds after a crater of this radius. The last two are 0.
  [[nodiscard]] std::vector<float> profile(double crater, double age) const;

 private:
  double lifetime_;
  double highest_;  // wave number
  double step_;
  Plane bessel_;  // J₀(kr), a row to each wave number
};

}  // namespace riffle::rain
