#pragma once

#include "river/problem.hpp"

namespace riffle::river {

/// The water in the cell inside an opening. Velocities are outward.
struct Inside {
  float bed;
  float roughness;
  float depth;
  float approach;  // through the cell's opposite face
  float sideways;  // along the edge
};

struct Outflow {
  float velocity = 0;
  float discharge = 0;  // m²/s
};

/// What crosses an opening during the next step. `settled` is a level edge's memory of its velocity, which moves
/// towards the present one by the share `relaxation`.
Outflow flux_through(const Opening& opening, const Inside& inside, float& settled, float relaxation);

}  // namespace riffle::river
