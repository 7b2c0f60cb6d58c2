// Open-water waves, for evaluating at run time. Displacements are east, north and up.
#ifndef RIFFLE_WAVES_H
#define RIFFLE_WAVES_H
#include "riffle_types.h"

// How far through its period something that repeats `cycles` times a loop is. Integers keep that exact.
float riffle_loop_turns(int cycles, int frame, int frames) {
  return float(sign(cycles)) * float(abs(cycles) % frames * frame % frames) / float(frames);
}

// A Gerstner wave, or with no steepness a sine wave. `turns` is its phase: distance along `heading` in wavelengths,
// less time in periods.
float3 riffle_gerstner(float2 heading, float amplitude, float steepness, float turns) {
  float2 orbit = amplitude * riffle_turn(turns);
  return float3(heading * (steepness * orbit.x), orbit.y);
}

// Rings at `offset` from their centre, where their phase is `turns`. They end at six times `falloff`.
float3 riffle_circular(float2 offset, float wavelength, float falloff, float amplitude, float steepness, float turns) {
  float3 rounded = float3(offset, 0.25 * wavelength);
  float away = length(rounded) - rounded.z;
  if (away >= 6.0 * falloff) return float3(0.0, 0.0, 0.0);
  float ending = 1.0 - pow(max(away / (6.0 * falloff), 1e-4), 8.0);
  return riffle_gerstner(normalize(rounded).xy, amplitude * exp(-away / falloff) * ending * ending, steepness,
                         away / wavelength + turns);
}

// One frame of foam on crests. `decay` is exp(−seconds ÷ lifetime).
float riffle_gather_foam(float gathered, float strain, float threshold, float ramp, float decay, float gain) {
  return gathered * decay + gain * saturate((strain - threshold) / ramp);
}

float riffle_foam_cover(float gathered) { return 1.0 - exp(-gathered); }

#endif
