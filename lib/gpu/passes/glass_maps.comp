#version 450
#include "pass.glsl"
#include "riffle_glass.h"
#include "riffle_glass_drawing.h"

// From the heights of drops and film to the normal, thickness, mask, trail and refraction.
READS(0, float, heights);
WRITES(1, float, maps);
CONSTANTS {
  RiffleCap cap;
  ivec2 size;
  vec2 texel;
  float film_thickness;
};

vec2 water_at(ivec2 offset) { return READ2(heights, size + 2, here() + 1 + offset); }

void main() {
  if (is_outside(size)) return;
  vec2 water = water_at(ivec2(0));
  float ramp = cap.rim_slope * texel.x;
  float cover = riffle_glass_cover(water.x, cap, texel.x);
  vec2 lowest = vec2(water.x - 2.0 * ramp, 0.0);
  vec2 right = max(water_at(ivec2(-1, 0)), lowest) - max(water_at(ivec2(1, 0)), lowest);
  vec2 up = max(water_at(ivec2(0, -1)), lowest) - max(water_at(ivec2(0, 1)), lowest);
  vec3 normal = normalize(vec3(mix(vec2(right.y, up.y), vec2(right.x, up.x), cover) / (2.0 * texel), 1.0));
  vec2 refraction = riffle_glass_refraction(normal);
  float values[8] = {normal.x,     normal.y,
                     normal.z,     max(max(water.x, 0.5 * cover * cover * ramp), water.y),
                     cover,        min(water.y / (film_thickness + 1e-12), 1.0),
                     refraction.x, refraction.y};
  for (int channel = 0; channel < 8; ++channel) maps[at(size, here(), channel)] = values[channel];
}
