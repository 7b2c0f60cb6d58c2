#version 450
#include "pass.glsl"
#include "riffle_waves.h"

// Sums the rings of this tile and of its neighbours. Lengths are in tiles.
struct Rings {
  vec2 centre;
  float wavelength;
  float falloff;
  float amplitude;
  float steepness;
  float phase;
  int cycles;
};

READS(0, Rings, sources);
WRITES(1, float, displacement);
CONSTANTS {
  int side;
  int count;
  int frame;
  int frames;
};

void main() {
  if (is_outside(ivec2(side))) return;
  vec3 total = vec3(0.0);
  for (int index = 0; index < count; ++index) {
    Rings rings = sources[index];
    vec2 offset = (vec2(here()) + 0.5) / side - rings.centre;
    float reach = 6.0 * rings.falloff + rings.wavelength;
    float turns = rings.phase - riffle_loop_turns(rings.cycles, frame, frames);
    for (float north = ceil(offset.y - reach); north < offset.y + reach; ++north) {
      for (float east = ceil(offset.x - reach); east < offset.x + reach; ++east) {
        total += riffle_circular(offset - vec2(east, north), rings.wavelength, rings.falloff, rings.amplitude,
                                 rings.steepness, turns);
      }
    }
  }
  WRITE3(displacement, ivec2(side), total);
}
