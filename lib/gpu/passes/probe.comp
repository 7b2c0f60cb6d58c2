#version 450
#include "surface.glsl"
// After the above, which chooses GLSL.
#include "riffle_probe.h"

// For each point, where its water rests from there, and how far the surface is above its height at rest.
READS(5, vec2, targets);
WRITES(6, float, found);

vec3 shift_at(vec2 rest) { return with_offset(rest, maps_at(rest).xyz); }

void main() {
  if (is_outside(threads)) return;
  vec2 target = targets[at(threads, here(), 0)];
  RiffleProbe probe = riffle_probe_start(target, shift_at(target));
  for (int step = 0; step < RIFFLE_PROBE_STEPS && length(probe.miss) > tolerance; ++step) {
    vec2 rest = riffle_probe_guess(probe);
    probe = riffle_probe_learn(probe, rest, shift_at(rest));
  }
  vec3 rest = vec3(probe.rest, maps_at(probe.rest).w);
  vec3 result = vec3(probe.rest - target, rest.z - maps_at(target).w + with_bodies(rest, probe.shift).z);
  WRITE3(found, threads, result);
}
