#version 450
#include "pass.glsl"
#include "riffle_waves.h"

READS(0, float, strain);
READS(1, float, before);
WRITES(2, float, after);
CONSTANTS {
  ivec2 size;
  float threshold;
  float ramp;
  float decay;
  float gain;
};

void main() {
  if (is_outside(size)) return;
  int texel = at(size, here(), 0);
  after[texel] = riffle_gather_foam(before[texel], strain[texel], threshold, ramp, decay, gain);
  after[at(size, here(), 1)] = riffle_foam_cover(after[texel]);
}
