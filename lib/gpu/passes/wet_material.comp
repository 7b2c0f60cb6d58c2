#version 450
#include "pass.glsl"
#include "riffle_puddles.h"

// A material's channels are colour, normal, roughness, and porosity when dry or reflectance when wet.
READS(0, float, dry);
READS(1, float, wetness);
WRITES(2, float, wet);
CONSTANTS { ivec2 size; };

float given(int channel) { return dry[at(size, here(), channel)]; }

void main() {
  if (is_outside(size)) return;
  RiffleMaterial material =
      riffle_wet(RiffleMaterial(READ3(dry, size, here()), vec3(given(3), given(4), given(5)), given(6), 0.04), given(7),
                 READ2(wetness, size, here()), vec3(0.0, 0.0, 1.0));
  WRITE3(wet, size, material.albedo);
  for (int axis = 0; axis < 3; ++axis) wet[at(size, here(), 3 + axis)] = material.normal[axis];
  wet[at(size, here(), 6)] = material.roughness;
  wet[at(size, here(), 7)] = material.reflectance;
}
