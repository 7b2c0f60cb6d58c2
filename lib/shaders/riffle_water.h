// The look of water: its colour by depth, its reflection, and the grain of its foam.
#ifndef RIFFLE_WATER_H
#define RIFFLE_WATER_H
#include "riffle_random.h"
#include "riffle_types.h"

// One point of the surface, as a bake's maps describe it.
struct RiffleSurface {
  float3 normal;  // east, north, up
  float depth;
  float foam;
  float cover;  // the mask
};

// The colour of a pixel is `albedo` × the light on it + `through` × what lies below, and then the reflection.
struct RiffleLook {
  float3 albedo;
  float3 through;
  float opacity;  // for blending, in place of `through`
  float roughness;
};

// The share of light that water reflects, where the view is at this cosine to the normal (Schlick).
float riffle_fresnel(float cosine) { return 0.02 + 0.98 * pow(1.0 - saturate(cosine), 5.0); }

// Under `clarity` metres of water, a white bed has the colour `shallow` and is 63% hidden by the colour `deep`.
RiffleLook riffle_look(RiffleSurface water, float3 shallow, float3 deep, float clarity) {
  float path = max(water.depth, 0.0) / clarity;
  float seen = exp(-path) * (1.0 - water.foam);
  RiffleLook look;
  look.albedo = lerp(deep * (1.0 - exp(-path)), float3(0.85, 0.87, 0.88), water.foam);
  look.through = exp(log(max(shallow, float3(1e-3, 1e-3, 1e-3))) * path) * seen;
  look.opacity = 1.0 - dot(look.through, float3(0.25, 0.6, 0.15));
  look.roughness = lerp(0.06, 0.6, water.foam);
  return look;
}

// Smooth noise about 0, within ±0.5, with one lump to a unit.
float riffle_lumps(float2 place) {
  int2 corner = int2(floor(place));
  float2 blend = smoothstep(0.0, 1.0, frac(place));
  float4 bits =
      float4(float(riffle_bits(1u, corner.x, corner.y)), float(riffle_bits(1u, corner.x + 1, corner.y)),
             float(riffle_bits(1u, corner.x, corner.y + 1)), float(riffle_bits(1u, corner.x + 1, corner.y + 1)));
  return lerp(lerp(bits.x, bits.y, blend.x), lerp(bits.z, bits.w, blend.x), blend.y) / 4294967296.0 - 0.5;
}

// Three sizes of lumps, each turned against the last so that no lattice shows.
float riffle_grain(float2 place) {
  float2 turned = float2(0.8 * place.x - 0.6 * place.y, 0.6 * place.x + 0.8 * place.y);
  return 0.9 * riffle_lumps(place) + 0.8 * riffle_lumps(turned * 2.7) + 0.6 * riffle_lumps(turned.yx * 7.1);
}

// Breaks a share of foam into patches that cover about that share. `blur` is a pixel's width in lumps.
float riffle_foam(float share, float grain, float blur) {
  float patches = smoothstep(-0.25, 0.25, 1.3 * share - 0.65 + grain) * saturate(8.0 * share);
  return lerp(lerp(patches, share, 0.25), share, saturate(blur));
}

#endif
