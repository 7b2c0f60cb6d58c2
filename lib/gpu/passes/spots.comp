#version 450
#include "pass.glsl"
#include "riffle_spots.h"

WRITES(0, float, map);
CONSTANTS { RiffleSpotPattern pattern; };

void main() {
  ivec2 size = ivec2(pattern.resolution);
  if (is_outside(size)) return;
  vec4 spot = riffle_spot(pattern, ivec2(here().x, size.y - 1 - here().y));
  for (int channel = 0; channel < 4; ++channel) map[at(size, here(), channel)] = spot[channel];
}
