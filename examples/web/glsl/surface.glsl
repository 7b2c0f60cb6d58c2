// The shape of the water, from the shader library. RIVER gives it a height at rest; with OCTAVES its waves are tiles
// that the flow carries, and otherwise a finished displacement.
#include "riffle_advection.h"
#include "riffle_interaction.h"

uniform float cell_size;
uniform sampler2DArray waves;
uniform RiffleOffsetArea area;
uniform sampler2D offsets;
uniform RiffleCapsule capsules[8];
uniform RiffleHull hulls[8];
uniform int capsule_count;
uniform int hull_count;

#ifdef RIVER
uniform sampler2DArray height;
uniform sampler2DArray flow;
uniform sampler2DArray amplitude;
uniform sampler2DArray modulation;
uniform RiffleOctave octaves[4];
uniform float band_limits[4];

float height_at(vec2 rest) { return still(height, rest).x; }
#else
float height_at(vec2 rest) { return 0.0; }
#endif

vec3 waves_at(vec2 rest) {
#ifdef OCTAVES
  vec2 current = still(flow, rest).xy;
  vec2 local = still(modulation, rest).xy;
  vec4 weights = still(amplitude, rest);
  vec3 sum = vec3(0.0);
  for (int octave = 0; octave < OCTAVES; ++octave) {
    RifflePhases phases = riffle_phases(octaves[octave], rest, current, local.y, time);
    sum += riffle_blend_phases(phases, moving(waves, phases.first_uv, octave).xyz,
                               moving(waves, phases.second_uv, octave).xyz, weights[octave] * band_limits[octave],
                               local.x);
  }
  return sum;
#else
  return moving(waves, riffle_map_uv(rest, extent), 0).xyz;
#endif
}

vec3 with_effects(vec3 point) {
  return point + riffle_offset(textureLod(offsets, riffle_offset_uv(area, point.xy), 0.0).xyz, area, point.xy);
}

vec3 with_capsules(vec3 point) {
  for (int index = 0; index < capsule_count; ++index) point.z = riffle_capsule(capsules[index], point);
  return point;
}

vec3 with_hulls(vec3 point) {
  for (int index = 0; index < hull_count; ++index) point.z = riffle_hull(hulls[index], point);
  return point;
}
