#version 450
#include "pass.glsl"
#include "riffle_advection.h"
#include "riffle_flipbook.h"

// Adds one advected octave to the displacement, as a game's vertex shader would.
READS(0, float, flow);
READS(1, float, modulation);
READS(2, float, amplitude);
READS(3, float, tile);
WRITES(4, float, displacement);
CONSTANTS {
  ivec2 size;
  int tile_side;
  float cell_size;
  RiffleOctave octave;
  float time;
  float band_limit;
};

// The library addresses a tile as its file has it, north first.
vec4 tile_texel(ivec2 texel) {
  return vec4(READ3(tile, ivec2(tile_side), ivec2(texel.x, tile_side - 1 - texel.y)), 0.0);
}

vec3 sample_tile(vec2 uv) {
  RiffleTaps taps = riffle_taps(uv, ivec2(tile_side), true);
  return FILTER(taps, tile_texel).xyz;
}

void main() {
  if (is_outside(size)) return;
  float weight = amplitude[at(size, here(), 0)] * band_limit;
  if (weight == 0.0) return;
  vec2 local = READ2(modulation, size, here());
  RifflePhases phases =
      riffle_phases(octave, (vec2(here()) + 0.5) * cell_size, READ2(flow, size, here()), local.y, time);
  vec3 total = READ3(displacement, size, here()) + riffle_blend_phases(phases, sample_tile(phases.first_uv),
                                                                       sample_tile(phases.second_uv), weight, local.x);
  WRITE3(displacement, size, total);
}
