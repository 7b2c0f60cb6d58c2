// Finds the water that the waves have carried over a point, by Broyden's method. `shift(rest)` is your displacement,
// with the offset buffer's:
//
//   RiffleProbe probe = riffle_probe_start(target, shift(target));
//   for (int i = 0; i < RIFFLE_PROBE_STEPS && length(probe.miss) > tolerance; ++i) {
//     float2 rest = riffle_probe_guess(probe);
//     probe = riffle_probe_learn(probe, rest, shift(rest));
//   }
//
// The surface is then at the height at `probe.rest`, plus `probe.shift.z`. Three or four steps are usual.
#ifndef RIFFLE_PROBE_H
#define RIFFLE_PROBE_H
#include "riffle_types.h"

#define RIFFLE_PROBE_STEPS 32

struct RiffleProbe {
  float2 target;
  float2 rest;
  float3 shift;
  float2 miss;
  float4 inverse_slope;  // the estimate of the inverse Jacobian, by rows
  float stride;          // the longest step allowed
};

RiffleProbe riffle_probe_start(float2 target, float3 shift) {
  RiffleProbe probe;
  probe.target = target;
  probe.rest = target;
  probe.shift = shift;
  probe.miss = shift.xy;
  probe.inverse_slope = float4(1.0, 0.0, 0.0, 1.0);
  probe.stride = 2.0 * length(shift.xy);
  return probe;
}

float2 riffle_probe_guess(RiffleProbe probe) {
  float2 move = -float2(dot(probe.inverse_slope.xy, probe.miss), dot(probe.inverse_slope.zw, probe.miss));
  return probe.rest + move * min(1.0, probe.stride / max(length(move), 1e-12));
}

RiffleProbe riffle_probe_learn(RiffleProbe probe, float2 rest, float3 shift) {
  float4 h = probe.inverse_slope;
  float2 move = rest - probe.rest;
  float2 miss = rest - probe.target + shift.xy;
  float2 expected = float2(dot(h.xy, miss - probe.miss), dot(h.zw, miss - probe.miss));
  float agreement = dot(move, expected);
  bool learns = agreement > 0.05 * dot(move, move) + 1e-24;
  float2 gain = (move - expected) / max(agreement, 1e-24);
  float2 row = move.x * h.xy + move.y * h.zw;
  probe.inverse_slope =
      learns ? clamp(h + float4(gain.x * row, gain.y * row), -20.0, 20.0) : float4(1.0, 0.0, 0.0, 1.0);
  probe.stride = 0.5 * length(move);
  // Inside a fold the miss must grow before it shrinks.
  if (learns && length(miss) >= length(probe.miss)) return probe;
  probe.rest = rest;
  probe.shift = shift;
  probe.miss = miss;
  probe.stride = 2.0 * max(length(move), length(miss));
  return probe;
}

#endif
