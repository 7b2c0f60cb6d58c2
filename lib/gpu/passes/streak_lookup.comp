#version 450
#include "pass.glsl"
#include "riffle_flipbook.h"

// Draws a row of streaks, each seen from its own side under the sky and three lights.
struct Sighting {
  vec3 fall;
  vec3 to_eye;
  vec3 to_lights[3];
};

READS(0, float, lit);
READS(1, float, ambient);
READS(2, Sighting, sightings);
WRITES(3, float, picture);

float sample_lit(int layer, vec2 uv);
float sample_ambient(int layer, vec2 uv);
#define RIFFLE_STREAK_LIT sample_lit
#define RIFFLE_STREAK_AMBIENT sample_ambient
#include "riffle_streaks.h"

CONSTANTS {
  RiffleStreakIndex index;
  ivec2 cell;
  int count;
};

int sampled_layer;
vec4 lit_texel(ivec2 texel) { return vec4(lit[at(cell, ivec2(texel.x, cell.y - 1 - texel.y), sampled_layer)]); }
vec4 ambient_texel(ivec2 texel) { return vec4(ambient[at(cell, ivec2(texel.x, cell.y - 1 - texel.y), sampled_layer)]); }

float sample_lit(int layer, vec2 uv) {
  sampled_layer = layer;
  RiffleTaps taps = riffle_taps(uv, cell, false);
  return FILTER(taps, lit_texel).x;
}

float sample_ambient(int layer, vec2 uv) {
  sampled_layer = layer;
  RiffleTaps taps = riffle_taps(uv, cell, false);
  return FILTER(taps, ambient_texel).x;
}

void main() {
  ivec2 size = ivec2(cell.x * count, cell.y);
  if (is_outside(size)) return;
  int streak = here().x / cell.x;
  vec2 uv = (vec2(here().x % cell.x, here().y) + 0.25) / vec2(cell);
  RiffleStreakView view =
      riffle_streak_view(index, streak % index.variants, sightings[streak].fall, sightings[streak].to_eye);
  float sum = riffle_streak_ambient(view, uv);
  for (int light = 0; light < 3; ++light)
    sum += riffle_streak_light(index, view, sightings[streak].to_lights[light], uv);
  picture[at(size, here(), 0)] = sum;
}
