#pragma once

#include "core/random.hpp"
#include "recipe/fields.hpp"
#include "river/water.hpp"

namespace riffle::river {

struct FoamSettings {
  double amount = 1;
  double lifetime = 2;

  void describe(Fields& fields);
};

/// Foam made per second at jumps, shear layers, impacts and falls.
Plane foam_births(const Water& water, const FoamSettings& settings, Random random);

/// Steady transport with decay: each cell gathers what was born upstream along its streamline.
struct FoamTransport {
  const Water* water;
  const Plane* births;
  float seconds;  // of the shortest step, in which no water crosses more than a cell
  float decay;    // over that step
  int doublings;  // until the streamlines are four lifetimes long

  FoamTransport(const Water& river, const Plane& born, const FoamSettings& settings);
};

/// The foam that has gathered in each cell, from 0 up.
Plane carry_foam(const FoamTransport& transport);

/// The share of the surface that gathered foam covers.
Plane foam_cover(const Plane& gathered);

}  // namespace riffle::river
