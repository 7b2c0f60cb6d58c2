#version 450
#include "pass.glsl"

// Sums the rings that touch a texel's band of rows, and their copies a tile to the east and west.
struct Ring {
  vec2 centre;
  float reach;
  int first;
  int last;
};

READS(0, Ring, rings);
READS(1, int, band_starts);
READS(2, float, samples);
WRITES(3, float, height);
CONSTANTS {
  int side;
  int band_rows;
  float samples_per_texel;
};

void main() {
  if (is_outside(ivec2(side))) return;
  int band = here().y / band_rows;
  float sum = 0.0;
  for (int index = band_starts[band]; index < band_starts[band + 1]; ++index) {
    Ring ring = rings[index];
    vec2 offset = vec2(here()) - ring.centre;
    for (offset.x -= side * floor((offset.x + ring.reach) / side); offset.x < ring.reach; offset.x += side) {
      float place = min(length(offset) * samples_per_texel, float(ring.last));
      int below = ring.first + int(place);
      sum += mix(samples[below], samples[below + 1], fract(place));
    }
  }
  height[at(ivec2(side), here(), 0)] = sum;
}
