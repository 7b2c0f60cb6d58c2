#pragma once

#include "glass/drops.hpp"
#include "glass/physics.hpp"

namespace riffle::glass {

inline constexpr float teardrop_speed = 0.05F;      // m/s at which a drop is half drawn out
inline constexpr float film_doubling_speed = 0.2F;  // m/s

/// What a step sees beside the drops.
struct Surroundings {
  const Plane& wetted;  // over the torus: when each cell last lay under a moving drop, s
  float now;            // s
  float sink;           // the share of its volume that a moving drop loses in a second, beside evaporation
};

/// One step of every drop on its own: forces, shape, the film that it leaves or gathers, and evaporation.
void move_drops(Drops& drops, const Physics& physics, const Surroundings& surroundings);

}  // namespace riffle::glass
