#pragma once

#include "core/grid.hpp"
#include "core/placement.hpp"

namespace riffle {

enum class Border { clamp, wrap };

/// To another size over the same extent, with a tent filter that widens when shrinking.
Plane resize(const Plane& plane, int width, int height, Border border);

/// Bilinear values of `plane`, which lies at `from`, at the cell centres of `to`.
Plane resample(const Plane& plane, const Placement& from, const Placement& to);

/// Fills each texel whose `known` is not above 0 smoothly from the nearest ones whose is (push-pull).
void extend(Image& image, const Plane& known);

struct Range {
  float low = 3e38F;
  float high = -3e38F;

  [[nodiscard]] Range with(Range other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
  [[nodiscard]] float magnitude() const { return std::max(-low, high); }
};

Range range_of(const Plane& plane);
int count_not_finite(const Plane& plane);

}  // namespace riffle
