#pragma once

#include <optional>
#include <vector>

#include "river/stepper.hpp"

namespace riffle::river {

/// A long river that starts a little too full has to carry the surplus all the way to its outlet, and one too empty
/// has to fill from its source. This takes that water out, or puts it in, where it is.
///
/// What crosses a contour of the surface is the supply above it less what is being stored above it. Where that is
/// too much by a share e, Manning's law says that the depth is too much by 0.6·e and the speed by 0.4·e.
class Surplus {
 public:
  /// From the `mean` flow of a window. Empty where the river is in balance, or too level for contours to order it.
  static std::optional<Surplus> measure(const Problem& problem, const Flow& mean);

  void remove(const Problem& problem, State& state) const;

 private:
  [[nodiscard]] int band_of(float level) const;

  float top_ = 0;
  float fall_ = 0;
  float depth_ = 0;            // typical of the river
  std::vector<float> excess_;  // e, for bands of level from the top down
};

}  // namespace riffle::river
