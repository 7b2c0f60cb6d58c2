// A tile of clouds, of foam's lace, and of pebbles: their domes and their shades.
#include "common.glsl"
#include "riffle_random.h"

varying vec2 uv;

#ifdef VERTEX
void main() {
  uv = 0.5 + 0.5 * position.xy;
  gl_Position = vec4(position, 1.0);
}
#else
vec3 draw(vec2 cell, float period) {
  uvec2 at = uvec2(mod(cell + 0.5, period));
  uint bits = riffle_scramble(at.x + 4099u * at.y + 16777259u * uint(period));
  return vec3(uvec3(bits, bits >> 10, bits >> 20) & 1023u) / 1024.0;
}

float noise(vec2 at, float period) {
  vec2 cell = floor(at * period);
  vec2 within = at * period - cell;
  vec4 corners;
  for (int corner = 0; corner < 4; ++corner) {
    vec2 side = vec2(corner & 1, corner >> 1);
    corners[corner] = dot(riffle_turn(draw(cell + side, period).x), within - side);
  }
  vec2 share = smoothstep(0.0, 1.0, within);
  return mix(mix(corners.x, corners.y, share.x), mix(corners.z, corners.w, share.x), share.y);
}

float cloud(vec2 at, float period, int octaves) {
  float sum = 0.0;
  for (int octave = 0; octave < octaves; ++octave)
    sum += pow(0.6, float(octave)) * noise(at, period * exp2(float(octave)));
  return sum;
}

// The distances to the nearest two of a jittered lattice's points, and the nearest one's own number.
vec3 cells(vec2 at, float period) {
  vec3 nearest = vec3(9.0);
  for (int neighbour = 0; neighbour < 9; ++neighbour) {
    vec2 cell = floor(at * period) + vec2(neighbour % 3 - 1, neighbour / 3 - 1);
    vec3 own = draw(cell, period);
    float away = distance(at * period, cell + own.xy);
    nearest = away < nearest.x ? vec3(away, nearest.x, own.z) : vec3(nearest.x, min(nearest.y, away), nearest.z);
  }
  return nearest;
}

void main() {
  float clouds = cloud(uv, 4.0, 7);
  vec2 warp = vec2(cloud(uv, 7.0, 3), cloud(uv, 9.0, 3));
  vec3 large = cells(uv + 0.035 * warp, 9.0);
  vec3 small = cells(uv + 0.025 * warp.yx, 27.0);
  float lace = 1.12 - 0.62 * sqrt(large.y - large.x) - 0.5 * sqrt(small.y - small.x) + 0.25 * clouds;
  vec3 pebble = cells(uv + 0.006 * warp, 22.0);
  float dome = sqrt(saturate(2.4 * (pebble.y - pebble.x))) * (1.0 - 0.9 * pebble.x * pebble.x);
  pixel = vec4(0.5 + 0.48 * clouds, lace, dome, pebble.z);
}
#endif
