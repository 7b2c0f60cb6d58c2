#version 450
#include "pass.glsl"
#include "riffle_interaction.h"

// The sum of the effects, through the buffer's encoding but not its rounding.
READS(0, RiffleEffect, effects);
WRITES(1, float, sums);
CONSTANTS {
  RiffleOffsetArea area;
  int count;
};

void main() {
  if (is_outside(area.size)) return;
  vec2 position = area.origin + (vec2(here()) + 0.5) * area.texel;
  vec3 stored = vec3(RIFFLE_OFFSET_BIAS);
  for (int index = 0; index < count; ++index)
    stored += riffle_encode_offset(riffle_effect(effects[index], position), area);
  vec3 offset = riffle_offset(stored, area, position);
  WRITE3(sums, area.size, offset);
}
