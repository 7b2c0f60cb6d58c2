// Animates the `spots` map of a `ripples` bake:
//
//   float2 tilt = float2(0.0, 0.0);
//   for (int layer = 0; layer < 4; ++layer)
//     tilt += riffle_ripple(spots(riffle_ripple_uv(uv, layer, resolution)), layer, times[layer], intensity);
//   float3 normal = riffle_ripple_normal(tilt, strength);
#ifndef RIFFLE_RIPPLES_H
#define RIFFLE_RIPPLES_H
#include "riffle_types.h"

// From mm/h to 0…1. Each quarter brings in a layer.
float riffle_ripple_intensity(float rain_rate) { return min(1.0, log2(1.0 + 5.1 * rain_rate) / 8.0); }

// `phase` is the time as a share of the loop, and `cycles` the manifest's `ripples.cycles`.
float4 riffle_ripple_times(float phase, float4 cycles) {
  return frac(phase * cycles + 1.6 * float4(0.0, 0.2, 0.45, 0.7));
}

// Where a layer reads the map, with wrapping. v = 0 is the file's first row.
float2 riffle_ripple_uv(float2 uv, int layer, int resolution) {
  float2 shift = float2(float4(0.25, -0.55, 0.6, 0.5)[layer], float4(0.0, 0.3, 0.85, -0.75)[layer]);
  return uv + float2(1.0, -1.0) * floor(shift * float(resolution) + 0.4375) / float(resolution);
}

// One layer's tilt of the normal, east and north.
float2 riffle_ripple(float4 spot, int layer, float time, float intensity) {
  float weight = saturate(4.0 * intensity - float(layer));
  float progress = frac(spot.a + time);
  float wave = riffle_turn(0.5 * clamp(9.0 * (progress - 1.0 + spot.r), 0.0, 3.0)).y;
  return (2.0 * spot.gb - 1.0) * (0.35 * weight * spot.r * saturate(0.2 + 0.8 * weight - progress) * wave);
}

// East, north and up.
float3 riffle_ripple_normal(float2 tilt, float strength) { return normalize(float3(tilt * strength, 1.0)); }

#endif
