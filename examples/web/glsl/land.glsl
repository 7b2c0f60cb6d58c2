#define SHADOWS
#include "common.glsl"
#include "daylight.glsl"

varying vec3 point;
varying vec3 smooth_normal;

#ifdef VERTEX
in vec3 normal;

void main() {
  point = position;
  smooth_normal = normal;
  place(point);
}
#else
#include "ground.glsl"

uniform float scale;

void main() {
  float size = sqrt(scale);
  vec3 normal = normalize(smooth_normal);
  vec4 here = still(ground, point.xy);
  float beyond = distance(point.xy, clamp(point.xy, vec2(0.0), extent));
  float above = (point.z - here.w) / size;
  float shore = (here.z + beyond) / size;
  float ragged = clouds(point.xy / (9.0 * size)) - 0.5;

  float is_grassy = smoothstep(0.0, 0.12, min(above - 0.25 + 0.9 * ragged, 0.3 * shore - 0.2 + ragged) + 0.02 * shore);
  vec4 look = mix(gravel(point.xy, size), turf(point.xy, size), is_grassy);
  float is_bare =
      max(smoothstep(0.01, 0.07, (here.y - beyond) / size), smoothstep(0.74, 0.62, normal.z + 0.2 * ragged));
  vec4 rock = stone(point, normal, size);
  float moss =
      smoothstep(0.0, 0.2, normal.z - 0.8 + 1.6 * ragged + 3.0 * (rock.w / size - 0.11)) * smoothstep(0.2, 0.6, above);
  look = mix(look, vec4(mix(rock.rgb, vec3(0.06, 0.085, 0.015), 0.8 * moss), rock.w), is_bare);

  // Hollows and the feet of rocks see less sky.
  float around = 0.0;
  for (int side = 0; side < 5; ++side)
    around += 0.2 * still(ground, point.xy + 0.45 * size * riffle_turn(0.2 * float(side))).x;
  float openness = 1.0 - 0.7 * smoothstep(0.0, 0.25 * size, around - here.x);
  float is_wet = smoothstep(0.28, 0.08, above + 0.25 * ragged) * smoothstep(2.0, 1.0, shore);
  vec3 light = matte(bumped(normal, point, look.w), sunlit(point + 0.04 * size * normal));
  pixel = develop(look.rgb * light * (openness * (1.0 - 0.6 * is_wet)), point);
}
#endif
