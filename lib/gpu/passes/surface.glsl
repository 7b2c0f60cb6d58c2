// A displaced and disturbed surface, as a game's vertex shader sees it. Passes add their own buffers from binding 5.
#include "pass.glsl"
#include "riffle_decode.h"
#include "riffle_flipbook.h"
#include "riffle_interaction.h"

READS(0, float, heights);
READS(1, float, displacement);
READS(2, uint, offsets);
READS(3, RiffleCapsule, capsules);
READS(4, RiffleHull, hulls);
CONSTANTS {
  ivec2 size;
  float cell_size;
  bool repeats;
  RiffleOffsetArea area;
  int capsule_count;
  int hull_count;
  ivec2 threads;
  vec3 eye;
  float tolerance;
};

// The library addresses a map as its file has it, north first.
vec4 map_texel(ivec2 texel) {
  ivec2 flipped = ivec2(texel.x, size.y - 1 - texel.y);
  return vec4(READ3(displacement, size, flipped), heights[at(size, flipped, 0)]);
}

// The waves in xyz, and the height at rest in w.
vec4 maps_at(vec2 rest) {
  RiffleTaps taps = riffle_taps(riffle_map_uv(rest, vec2(size) * cell_size), size, repeats);
  return FILTER(taps, map_texel);
}

// Each channel is a half float without its sign and its last bits.
vec4 offset_texel(ivec2 texel) {
  uint bits = offsets[at(area.size, texel, 0)];
  return vec4(unpackHalf2x16((bits & 0x7ffu) << 4).x, unpackHalf2x16((bits >> 11 & 0x7ffu) << 4).x,
              unpackHalf2x16(bits >> 22 << 5).x, 0.0);
}

vec3 with_offset(vec2 rest, vec3 waves) {
  if (area.size.x == 0) return waves;
  RiffleTaps taps = riffle_taps(riffle_offset_uv(area, rest + waves.xy), area.size, false);
  return waves + riffle_offset(FILTER(taps, offset_texel).xyz, area, rest + waves.xy);
}

vec3 with_bodies(vec3 rest, vec3 shift) {
  vec3 vertex = rest + shift;
  for (int index = 0; index < capsule_count; ++index) vertex.z = riffle_capsule(capsules[index], vertex);
  for (int index = 0; index < hull_count; ++index) vertex.z = riffle_hull(hulls[index], vertex);
  return vec3(shift.xy, vertex.z - rest.z);
}
