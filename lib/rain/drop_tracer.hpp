#pragma once

#include <span>
#include <vector>

#include "core/grid.hpp"
#include "core/vector.hpp"

// Rays through a drop, with lengths in radii of the drop at rest.
namespace riffle::rain {

inline constexpr float drop_bound = 1.35F;  // half the width of the picture of a drop

/// r = 1 + stretch·P₂(cos θ) + (sway.x·cos φ + sway.y·sin φ)·P₃¹(cos θ), with θ from the top.
struct DropShape {
  float stretch;
  Vec2 sway;
};

/// A row of parallel rays, one to each texel.
struct DropSlice {
  DropShape shape;
  float height;  // in the picture, above the drop's middle
  float offset;  // within a texel, from 0 to 1
};

/// Soft discs at infinity.
struct DropLights {
  std::vector<Vec3> directions;
  float spread;  // 1 − the cosine of their radius
};

/// Writes `gain` × the radiance summed over `slices` to `row` of each light's plane and of `ambient`. `to_eye` has
/// no x; the picture's right is +x.
void trace_drop(std::span<const DropSlice> slices, Vec3 to_eye, const DropLights& lights, float gain, int row,
                std::span<Plane> lit, Plane& ambient);

}  // namespace riffle::rain
