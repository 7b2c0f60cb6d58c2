#version 450
#include "pass.glsl"
#include "riffle_surface.h"

READS(0, float, normal);
WRITES(1, float, offset);
CONSTANTS {
  ivec2 size;
  float depth;
};

void main() {
  if (is_outside(size)) return;
  vec2 shift = riffle_refraction(READ3(normal, size, here()), depth);
  for (int channel = 0; channel < 2; ++channel) offset[at(size, here(), channel)] = shift[channel];
}
