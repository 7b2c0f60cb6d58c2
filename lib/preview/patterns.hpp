#pragma once

#include "core/grid.hpp"
#include "core/random.hpp"
#include "core/vector.hpp"

namespace riffle::preview {

/// The nearest of scattered points, one to each unit square (Worley 1996).
struct Nearest {
  Vec2 offset;  // from it
  float gap;    // how much farther the second nearest is; 0 on the border between them
  float label;  // its own number from 0 to 1
};

/// With a `period` the points tile.
Nearest nearest_point(Random random, Vec2 at, int period = 0);

/// A tile of foam's lace, with mean 0 and variance 1.
Plane make_lace();

/// How white a point is where the lace has the value `lace` and foam covers the share `cover`.
inline float whiteness(float lace, float cover) {
  const float threshold = 1.8F - 3.7F * cover;
  return smoothstep(threshold - 0.7F, threshold + 2.0F, lace) * smoothstep(0.0F, 0.1F, cover);
}

}  // namespace riffle::preview
