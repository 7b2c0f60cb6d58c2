#version 450
#include "pass.glsl"
#include "riffle_flipbook.h"
#include "riffle_splashes.h"

// Blends two sprites, whose channels are opacity, normal and motion, as a game's pixel shader would.
READS(0, float, first);
READS(1, float, second);
WRITES(2, float, blended);
CONSTANTS {
  int side;
  float blend;
};

int index_of(ivec2 texel, int channel) { return at(ivec2(side), ivec2(texel.x, side - 1 - texel.y), channel); }
#define SPRITE(frame, texel) \
  vec4(frame[index_of(texel, 1)], frame[index_of(texel, 2)], frame[index_of(texel, 3)], frame[index_of(texel, 0)])
vec4 first_texel(ivec2 texel) { return SPRITE(first, texel); }
vec4 second_texel(ivec2 texel) { return SPRITE(second, texel); }

void main() {
  if (is_outside(ivec2(side))) return;
  ivec2 texel = here();
  vec4 uvs =
      riffle_splash_uvs((vec2(texel) + 0.5) / side, vec2(first[index_of(texel, 4)], first[index_of(texel, 5)]), blend);
  RiffleTaps before = riffle_taps(uvs.xy, ivec2(side), false);
  RiffleTaps after = riffle_taps(uvs.zw, ivec2(side), false);
  vec4 splash = riffle_blend_splash(FILTER(before, first_texel), FILTER(after, second_texel), blend).wxyz;
  for (int channel = 0; channel < 4; ++channel) blended[index_of(texel, channel)] = splash[channel];
}
