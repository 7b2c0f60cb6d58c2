#pragma once

#include <span>

#include "core/filters.hpp"

namespace riffle::waves {

/// What follows from the slopes of a displaced surface.
struct Derivatives {
  Image normal;  // east, north, up
  Plane strain;  // 1 − the Jacobian of the sideways displacement: 0 at rest, and 1 or more at a fold
};

/// The weights w of a derivative Σ wⱼ·(f(x + j) − f(x − j)). A tile's waves have four texels or more, and its
/// weights are the minimax fit that is exact to 1.1e-4 for all of those. A map's surface has steps, around which a
/// wide stencil would ring, so it takes the plain central difference.
std::span<const float> difference_weights(Border border);

/// Of the surface `base` + `displacement`. `base` may be null. Past a map's edge the surface goes on straight.
Derivatives differentiate(const Image& displacement, const Plane* base, float cell_size, Border border);

}  // namespace riffle::waves
