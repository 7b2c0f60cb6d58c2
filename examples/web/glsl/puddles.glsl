// A road that floods and dries.
#include "common.glsl"
#include "daylight.glsl"
#include "floor.glsl"
#include "riffle_puddles.h"

#ifndef VERTEX
#include "ground.glsl"

uniform sampler2DArray flood_map;
uniform RifflePuddles puddles;
uniform float flood;
uniform float evaporated;

void main() {
  vec4 grit = gravel(point.xy, 0.025 * extent.x);
  vec3 albedo = vec3(0.045 + 0.22 * grit.g) * (0.6 + 0.8 * clouds(point.xy / extent.x));
  RiffleMaterial dry = RiffleMaterial(albedo, bumped(vec3(0.0, 0.0, 1.0), point, 0.4 * grit.w), 0.8, 0.04);
  vec2 wetness = riffle_wetness(still(flood_map, point.xy), puddles, flood, evaporated);
  RiffleMaterial wet = riffle_wet(dry, riffle_porosity(dry.roughness), wetness, vec3(0.0, 0.0, 1.0));
  vec3 sight = normalize(point - cameraPosition);
  vec3 mirrored = mix(skyline(reflect(sight, wet.normal)), horizon, wet.roughness);
  float gloss = fresnel(sight, wet.normal) * (1.0 - wet.roughness);
  pixel = develop(mix(wet.albedo * matte(wet.normal, 0.4), mirrored, gloss), point);
}
#endif
