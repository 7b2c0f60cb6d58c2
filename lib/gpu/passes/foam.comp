#version 450
#include "pass.glsl"
#include "riffle_flipbook.h"

// One doubling of foam transport. A stretch is the way back along a cell's streamline, in cells, and the foam
// gathered on it. The first pass takes one midpoint step; each later one joins two stretches end to end.
READS(0, float, depth);
READS(1, float, flow);
READS(2, float, births);
READS(3, float, before);
WRITES(4, float, after);
CONSTANTS {
  ivec2 size;
  float cell_size;
  float seconds;
  float decay;
  int is_first;
};

vec4 first_step(ivec2 cell) {
  return vec4(READ2(flow, size, cell) * (-seconds / cell_size), births[at(size, cell, 0)] * seconds, 0.0);
}
vec4 stretch(ivec2 cell) { return vec4(READ3(before, size, cell), 0.0); }

// Offsets are kept apart from the cell's index, so that they lose no precision on a large map.
RiffleTaps taps_at(vec2 offset) {
  ivec2 low = here() + ivec2(floor(offset));
  return RiffleTaps(clamp(low, ivec2(0), size - 1), clamp(low + 1, ivec2(0), size - 1), fract(offset));
}

void main() {
  if (is_outside(size) || depth[at(size, here(), 0)] <= 0.0) return;
  vec4 joined;
  if (is_first != 0) {
    RiffleTaps middle = taps_at(0.5 * first_step(here()).xy);
    joined = FILTER(middle, first_step);
  } else {
    RiffleTaps start = taps_at(stretch(here()).xy);
    joined = stretch(here()) + FILTER(start, stretch) * vec4(1.0, 1.0, decay, 0.0);
  }
  WRITE3(after, size, joined);
}
