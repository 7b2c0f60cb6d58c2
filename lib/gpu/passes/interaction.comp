#version 450
#include "surface.glsl"

// A displacement with the offset buffer, the capsules and the hulls added.
WRITES(5, float, disturbed);

void main() {
  if (is_outside(size)) return;
  vec3 rest = vec3((vec2(here()) + 0.5) * cell_size, heights[at(size, here(), 0)]);
  vec3 shift = with_bodies(rest, with_offset(rest.xy, READ3(displacement, size, here())));
  WRITE3(disturbed, size, shift);
}
