// Shallow water over gravel, from the spot map or from the baked normals.
#include "common.glsl"
#include "daylight.glsl"
#include "floor.glsl"
#include "riffle_ripples.h"

#ifndef VERTEX
#include "ground.glsl"

uniform sampler2DArray spots_map;
uniform sampler2DArray normal_map;
uniform float intensity;
uniform float strength;
uniform vec4 cycles;

vec3 normal_at(vec2 uv) {
#ifdef SPOTS
  vec4 times = riffle_ripple_times(fract(time / loop_seconds), cycles);
  vec2 tilt = vec2(0.0);
  for (int layer = 0; layer < 4; ++layer) {
    vec2 shifted = riffle_ripple_uv(uv, layer, textureSize(spots_map, 0).x);
    tilt += riffle_ripple(moving(spots_map, shifted, 0), layer, times[layer], intensity);
  }
  return riffle_ripple_normal(tilt, strength);
#else
  return normalize(moving(normal_map, uv, 0).xyz);
#endif
}

void main() {
  vec2 uv = riffle_map_uv(point.xy, extent);
  vec3 normal = normalize(mix(normal_at(uv), vec3(0.0, 0.0, 1.0), smoothstep(0.01, 0.05, length(fwidth(uv)))));
  vec3 sight = normalize(point - cameraPosition);
  vec3 bed = gravel(point.xy + 0.05 * extent.x * refract(sight, normal, 0.75).xy, 0.25 * extent.x).rgb;
  pixel = develop(mix(bed * vec3(0.13, 0.17, 0.15), skyline(reflect(sight, normal)), fresnel(sight, normal)), point);
}
#endif
