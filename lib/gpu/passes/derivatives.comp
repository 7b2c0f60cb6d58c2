#version 450
#include "pass.glsl"
#include "riffle_surface.h"

// The normal and strain of base + displacement, by central differences: one-sided at a map's edge, and wide on a tile.
READS(0, float, displacement);
READS(1, float, base);
WRITES(2, float, result);
CONSTANTS {
  ivec2 size;
  float cell_size;
  int is_tile;
  float weights[5];
};

vec3 rate(ivec2 direction) {
  if (is_tile != 0) {
    vec3 sum = vec3(0.0);
    for (int step = 1; step <= weights.length(); ++step) {
      sum += weights[step - 1] * (READ3(displacement, size, (here() + step * direction) % size) -
                                  READ3(displacement, size, (here() + step * (size - direction)) % size));
    }
    return sum / cell_size;
  }
  ivec2 from = max(here() - direction, 0);
  ivec2 to = min(here() + direction, size - 1);
  vec3 change = READ3(displacement, size, to) - READ3(displacement, size, from);
  change.z += base[at(size, to, 0)] - base[at(size, from, 0)];
  return change / (cell_size * max(distance(vec2(from), vec2(to)), 1.0));
}

void main() {
  if (is_outside(size)) return;
  vec4 shape = riffle_normal_and_strain(rate(ivec2(1, 0)), rate(ivec2(0, 1)));
  for (int channel = 0; channel < 4; ++channel) result[at(size, here(), channel)] = shape[channel];
}
