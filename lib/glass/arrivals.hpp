#pragma once

#include <vector>

#include "glass/drops.hpp"
#include "glass/physics.hpp"

namespace riffle::glass {

/// The rain and mist that strike a pane. Of the drops in the air, those of each size land at the speed with which
/// their fall and the wind carry them into the glass.
class Arrivals {
 public:
  Arrivals(const Settings& settings, Random random);

  /// What lands in `seconds`, with positions and volumes. Each `batch` is different.
  [[nodiscard]] std::vector<Drop> land(int batch, double seconds) const;

  /// Over the whole pane.
  [[nodiscard]] double drops_per_second() const;

 private:
  [[nodiscard]] double closing_speed(double diameter) const;

  Random random_;
  rain::DropSizes sizes_;
  Vec2 size_;
  double facing_up_;
  double head_wind_;
  double mist_diameter_;
  double candidates_per_second_;  // as if every drop closed as fast as the largest
  double mist_per_second_;
};

}  // namespace riffle::glass
