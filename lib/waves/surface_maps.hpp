#pragma once

#include "core/grid.hpp"
#include "recipe/fields.hpp"

// Maps that follow texel by texel from a sea's normal and strain.
namespace riffle::waves {

struct WhitecapSettings {
  double threshold = 0.3;
  double amount = 1;
  double lifetime = 2.5;

  void describe(Fields& fields);
};

/// One frame of foam: gathered' = gathered·decay + gain·saturate((strain − threshold)/ramp). That is linear in what
/// has gathered, so the state that repeats after a loop follows from one pass through it.
struct WhitecapStep {
  float threshold;
  float ramp;
  float decay;
  float gain;

  WhitecapStep(const WhitecapSettings& settings, double seconds);
};

/// The foam gathered after the step, and the share of the surface that it covers, 1 − e^(−gathered).
Image step_whitecaps(const WhitecapStep& step, const Plane& strain, const Plane& gathered);

inline constexpr float water_index = 1.333F;

/// How far east and north a ray from straight above lands from the plumb line, `depth` metres down.
Image refract(const Image& normal, float depth);

/// `to` − `from`.
Image difference(const Image& to, const Image& from);

/// Adds `part` to `sum`, or becomes it if that is empty.
void accumulate(Image& sum, Image part);

}  // namespace riffle::waves
