#version 450
#include "pass.glsl"
#include "riffle_puddles.h"

READS(0, float, map);
WRITES(1, float, wetness);
CONSTANTS {
  ivec2 size;
  RifflePuddles puddles;
  float flood;
  float evaporated;
};

void main() {
  if (is_outside(size)) return;
  vec2 wet = riffle_wetness(vec4(READ3(map, size, here()), map[at(size, here(), 3)]), puddles, flood, evaporated);
  for (int channel = 0; channel < 2; ++channel) wetness[at(size, here(), channel)] = wet[channel];
}
