#pragma once

#include "core/grid.hpp"
#include "core/vector.hpp"

namespace riffle::rain {

/// What the crown's wall, and the paths of beads, have left on a texel.
struct WallTexel {
  float depth;  // optical
  Vec3 normal;
  Vec2 motion;
  float motion_weight;
  float unused;  // so that a texel is one vector
};

/// A rib's points by column, in texels right, up and towards the camera.
struct RibPoints {
  /// The columns are padded for whole-vector access.
  explicit RibPoints(int count) : x(count + max_lanes), y(x), z(x) {}
  std::vector<float> x, y, z;
};

/// Adds the strip of wall between two ribs, as dense points whose weight is its area, so that it thickens where it is
/// seen edge on. `later` is `rib` at the next frame, and `densities` the optical depth of each row, face on.
/// `texels` is square, with a halo.
void draw_wall_strip(const RibPoints& previous, const RibPoints& rib, const RibPoints& later,
                     std::span<const float> densities, Grid<WallTexel>& texels);

}  // namespace riffle::rain
