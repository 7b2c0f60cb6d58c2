// Wets a material from the `flood` map of a `puddles` bake:
//
//   RiffleMaterial wet = riffle_wet(dry, porosity, riffle_wetness(flood(uv), puddles, flood_level, evaporated),
//   ripples);
#ifndef RIFFLE_PUDDLES_H
#define RIFFLE_PUDDLES_H
#include "riffle_types.h"

// The manifest's `puddles`, m.
struct RifflePuddles {
  float deepest;
  float film;
};

// How soaked the ground is, and how wholly water covers it. `flood` is the share of the bake's shower that has fallen,
// and `evaporated` the metres of water gone since.
float2 riffle_wetness(float4 map, RifflePuddles puddles, float flood, float evaporated) {
  float filled = saturate((sqrt(flood) - map.r) / max(1.0 - map.r, 1e-3));
  float water = smoothstep(0.0, 5e-4, map.g * puddles.deepest * filled - evaporated);
  float held = (map.b * puddles.deepest * flood + map.a * puddles.film) * saturate(8.0 * flood);
  return float2(max(water, smoothstep(0.0, puddles.film, held - evaporated)), water);
}

struct RiffleMaterial {
  float3 albedo;  // linear
  float3 normal;  // east, north, up
  float roughness;
  float reflectance;  // seen head on
};

// For a material with no porosity of its own. Multiply any porosity by 1 − metalness.
float riffle_porosity(float roughness) { return saturate(2.5 * roughness - 1.25); }

// `water_normal` is (0, 0, 1), or that of the ripples.
RiffleMaterial riffle_wet(RiffleMaterial dry, float porosity, float2 wetness, float3 water_normal) {
  float lost = 0.8 * porosity * wetness.x;
  RiffleMaterial wet;
  wet.albedo = dry.albedo * (1.0 - lost);
  wet.normal = normalize(lerp(dry.normal, water_normal, wetness.y));
  wet.roughness = dry.roughness * (1.0 - 0.5 * lost) * (1.0 - wetness.y);
  wet.reflectance = lerp(dry.reflectance, 0.02, wetness.y);
  return wet;
}

#endif
