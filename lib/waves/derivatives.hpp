#pragma once

#include "core/filters.hpp"

namespace riffle::waves {

/// What follows from the slopes of a displaced surface.
struct Derivatives {
  Image normal;  // east, north, up
  Plane strain;  // 1 − the Jacobian of the sideways displacement: 0 at rest, and 1 or more at a cusp
};

/// Of the surface `base` + `displacement`, by central differences. `base` may be null.
Derivatives differentiate(const Image& displacement, const Plane* base, float cell_size, Border border);

}  // namespace riffle::waves
