#version 450
#include "surface.glsl"
// After the above, which chooses GLSL.
#include "riffle_surface.h"

// One row for each patch: how far each vertex is drawn from its unmorphed place at rest.
struct Patch {
  ivec2 node;
  int level;
  vec2 morph;
};
READS(5, Patch, patches);
WRITES(6, float, moves);

vec2 vertex_of(Patch own, float amount) {
  ivec2 index = ivec2(here().x % (RIFFLE_PATCH_CELLS + 1), here().x / (RIFFLE_PATCH_CELLS + 1));
  vec2 position = riffle_patch_vertex(index, own.node, ldexp(cell_size, own.level), amount);
  return repeats ? position : min(position, vec2(size) * cell_size);
}

void main() {
  if (is_outside(threads)) return;
  Patch own = patches[here().y];
  vec2 unmorphed = vertex_of(own, 0.0);
  vec2 rest = vertex_of(own, riffle_morph_amount(eye, vec3(unmorphed, maps_at(unmorphed).w), own.morph.x, own.morph.y));
  vec4 maps = maps_at(rest);
  vec3 move = vec3(rest - unmorphed, maps.w - maps_at(unmorphed).w) +
              with_bodies(vec3(rest, maps.w), with_offset(rest, maps.xyz));
  WRITE3(moves, threads, move);
}
