// Carries a river's wave octaves along its flow. For each octave:
//
//   RifflePhases phases = riffle_phases(octave, position, flow, modulation.y, time);
//   sum += riffle_blend_phases(phases, tile(phases.first_uv), tile(phases.second_uv), amplitude[i], modulation.x);
//
// The surface is then at (position, height) + sum, as east, north and up.
#ifndef RIFFLE_ADVECTION_H
#define RIFFLE_ADVECTION_H
#include "riffle_types.h"

// From the manifest's `octaves`.
struct RiffleOctave {
  float size;
  float scroll;
  float period;
};

// Tile coordinates, to be sampled with wrapping, with v = 0 at the file's first row.
struct RifflePhases {
  float2 first_uv;
  float2 second_uv;
  float2 weights;  // their squares sum to 1, which keeps the contrast of two unrelated samples
};

// `position` is in metres east and north of the manifest's `grid.origin`, and `time` is modulo the loop.
RifflePhases riffle_phases(RiffleOctave octave, float2 position, float2 flow, float phase_noise, float time) {
  float2 progress = frac(time / octave.period + phase_noise + float2(0.0, 0.5));
  float2 travel = flow * (octave.scroll * octave.period);
  float2 to_uv = float2(1.0, -1.0) / octave.size;
  RifflePhases phases;
  phases.first_uv = (position - travel * (progress.x - phase_noise)) * to_uv;
  phases.second_uv = (position - travel * (progress.y - phase_noise)) * to_uv + 0.5;
  phases.weights = octave.scroll == 0.0 ? float2(1.0, 0.0) : normalize(1.0 - abs(2.0 * progress - 1.0));
  return phases;
}

// Multiply `amplitude` by the octave's `band_limit` to get the baked `displacement`. Leave that out where your
// vertices or pixels are finer than the maps.
float3 riffle_blend_phases(RifflePhases phases, float3 first, float3 second, float amplitude, float sharpness) {
  return (first * phases.weights.x + second * phases.weights.y) * float3(sharpness, sharpness, 1.0) * amplitude;
}

#endif
