// A misted pane before the lights of a street at dusk. Drops and their trails show it more sharply.
#include "common.glsl"
#include "daylight.glsl"
#include "riffle_glass.h"

uniform bool tiles;
varying vec3 point;

#ifdef VERTEX
void main() {
  point = vec3(position.x * extent.x, 0.0, position.y * extent.y) * (tiles ? 20.0 : 0.5);
  place(point);
}
#else
uniform sampler2DArray normal_map;
uniform sampler2DArray mask_map;
uniform sampler2DArray trail_map;

// With v = 0 at the top.
vec3 street(vec2 uv, float blur) {
  vec3 light = mix(vec3(0.1, 0.2, 0.45), vec3(0.75, 0.38, 0.2), smoothstep(-0.2, 0.55, uv.y));
  float roofs = 0.12 + 0.6 * textureLod(patterns, vec2(0.13 * uv.x, 0.3), 2.0 + 50.0 * blur).r;
  light = mix(light, vec3(0.012, 0.016, 0.028), smoothstep(-1.5 * blur, 1.5 * blur, uv.y - roofs));
  for (uint lamp = 0u; lamp < 40u; ++lamp) {
    vec3 own = vec3((uvec3(riffle_scramble(lamp + 9u)) >> uvec3(0u, 10u, 20u)) & 1023u) / 1024.0;
    float away = distance(uv, vec2(2.6 * own.x - 0.8, 0.45 + 0.5 * own.y * own.y));
    vec3 colour = own.z < 0.2 ? vec3(1.0, 0.08, 0.04) : own.z < 0.35 ? vec3(0.2, 0.7, 1.0) : vec3(1.0, 0.55, 0.16);
    light += colour * (own.z + 0.3) * (0.02 / blur) * (smoothstep(blur, 0.8 * blur, away) + 0.2 * exp(-away / blur));
  }
  return light;
}

void main() {
  vec2 uv = riffle_map_uv(point.xz + 0.5 * extent, extent);
  vec3 normal = normalize(moving(normal_map, uv, 0).xyz);
  float clear = max(moving(mask_map, uv, 0).x, 0.6 * moving(trail_map, uv, 0).x);
  vec3 sight = normalize(point - cameraPosition);
  vec2 behind = riffle_glass_background_uv(0.5 + 1.2 * vec2(sight.x, -sight.z), riffle_glass_refraction(normal), 1.6);
  vec3 light = street(behind, mix(0.065, 0.035, clear)) * smoothstep(0.2, 0.75, normal.z) +
               (1.0 - clear) * vec3(0.012, 0.014, 0.02);
  pixel = develop(light + 0.8 * pow(max(dot(normal, normalize(vec3(-0.4, 0.55, 0.75))), 0.0), 90.0));
}
#endif
