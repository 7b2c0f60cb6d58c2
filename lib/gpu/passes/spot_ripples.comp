#version 450
#include "pass.glsl"
#include "riffle_ripples.h"

// Animates an RGBA8 spot map, as a game's pixel shader would.
READS(0, uint, spots);
WRITES(1, float, normal);
CONSTANTS {
  vec4 cycles;
  int side;
  float phase;
  float intensity;
  float strength;
};

void main() {
  ivec2 size = ivec2(side);
  if (is_outside(size)) return;
  vec2 uv = (vec2(here().x, side - 1 - here().y) + 0.5) / side;
  vec4 times = riffle_ripple_times(phase, cycles);
  vec2 tilt = vec2(0.0);
  for (int layer = 0; layer < 4; ++layer) {
    ivec2 texel = ivec2(fract(riffle_ripple_uv(uv, layer, side)) * side);
    vec4 spot = unpackUnorm4x8(spots[at(size, ivec2(texel.x, side - 1 - texel.y), 0)]);
    tilt += riffle_ripple(spot, layer, times[layer], intensity);
  }
  vec3 result = riffle_ripple_normal(tilt, strength);
  WRITE3(normal, size, result);
}
