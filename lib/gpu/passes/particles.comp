#version 450
#include "pass.glsl"
#include "riffle_particles.h"

// Adds one octave's particles to a tile. A group first sifts them for those that reach its texels.
READS(0, RiffleParticle, particles);
WRITES(1, float, tile);
CONSTANTS {
  int side;
  int count;
  float phase;
  float sharpness;
  float gain;
  float mean;
};

shared vec4 batch[group_threads];
shared uint reaching[group_threads / 32];

void main() {
  uint thread = gl_LocalInvocationIndex;
  vec2 half_group = 0.5 * vec2(gl_WorkGroupSize.xy) / side;
  vec2 group_middle = (2.0 * vec2(gl_WorkGroupID.xy) + 1.0) * half_group;
  vec2 position = (vec2(here()) + 0.5) / side;
  vec3 sum = vec3(0.0);
  for (int first = 0; first < count; first += group_threads) {
    if (thread < group_threads / 32) reaching[thread] = 0;
    barrier();
    if (first + thread < count) {
      vec4 now = riffle_particle_now(particles[first + thread], phase);
      batch[thread] = now;
      if (all(lessThan(abs(fract(group_middle - now.xy + 0.5) - 0.5), half_group + now.z)))
        atomicOr(reaching[thread / 32], 1u << thread % 32);
    }
    barrier();
    for (int word = 0; word < group_threads / 32; ++word) {
      for (uint left = reaching[word]; left != 0; left &= left - 1) {
        sum += riffle_particle_displacement(batch[32 * word + findLSB(left)], position, sharpness);
      }
    }
    barrier();
  }
  ivec2 size = ivec2(side);
  if (is_outside(size)) return;
  vec3 total = READ3(tile, size, here()) + gain * sum - vec3(0.0, 0.0, mean);
  WRITE3(tile, size, total);
}
