#version 450
#include "pass.glsl"
#include "riffle_flipbook.h"
#include "riffle_glass.h"

// One step of every drop on its own.
WRITES(0, RiffleDrop, drops);
READS(1, float, wetted);
WRITES(2, vec3, exchanges);
CONSTANTS {
  RiffleGlass glass;
  ivec2 size;
  int count;
  float now;
  float sink;
};

vec4 wetted_at(ivec2 texel) { return vec4(wetted[at(size, texel, 0)]); }

float dry_for(RiffleDrop drop, float side) {
  RiffleTaps taps = riffle_taps(riffle_drop_feeler(glass, drop, side) / glass.period, size, true);
  return now - FILTER(taps, wetted_at).x;
}

void main() {
  if (here().x >= count) return;
  RiffleDrop drop = drops[here().x];
  drop = riffle_slide_drop(glass, drop, vec2(dry_for(drop, 1.0), dry_for(drop, -1.0)));
  drops[here().x] = drop;
  exchanges[here().x] = riffle_drop_exchange(glass, drop, sink);
}
