// What water.glsl needs to know of a river.
#include "ground.glsl"

uniform samplerCube surroundings;

RifflePhases phases_of(RiffleOctave octave) {
  return riffle_phases(octave, rest, still(flow, rest).xy, still(modulation, rest).y, time);
}

vec2 carried_slope(RiffleOctave octave, int layer) {
  RifflePhases phases = phases_of(octave);
  return slope_of(phases.first_uv, layer, vec2(octave.size)) * phases.weights.x +
         slope_of(phases.second_uv, layer, vec2(octave.size)) * phases.weights.y;
}

// Pixels are finer than vertices, so they take every octave in full, and a smaller copy of the last.
vec2 wave_slope() {
  vec2 beside = vec2(cell_size, 0.0);
  vec2 slope = vec2(height_at(rest + beside) - height_at(rest - beside),
                    height_at(rest + beside.yx) - height_at(rest - beside.yx)) /
               (2.0 * cell_size);
#ifdef OCTAVES
  vec4 weights = still(amplitude, rest);
  for (int octave = 0; octave < OCTAVES; ++octave) slope += weights[octave] * carried_slope(octaves[octave], octave);
  RiffleOctave finest = octaves[OCTAVES - 1];
  finest.size *= 0.41;
  return slope + 0.7 * weights[OCTAVES - 1] * carried_slope(finest, OCTAVES - 1);
#else
  return slope + slope_of(riffle_map_uv(rest, extent), 0, extent);
#endif
}

float carried_lace(float size, float period) {
  RifflePhases phases = phases_of(RiffleOctave(size, 1.0, period));
  vec2 per_column = dFdx(rest) / size;
  vec2 per_row = dFdy(rest) / size;
  return dot(phases.weights, vec2(textureGrad(patterns, phases.first_uv, per_column, per_row).g,
                                  textureGrad(patterns, phases.second_uv, per_column, per_row).g) -
                                 0.55);
}

float lace() {
  return 0.55 + 0.75 * carried_lace(6.5 * scale, octaves[2].period) +
         0.55 * carried_lace(2.3 * scale, octaves[3].period) + 0.35 * carried_lace(0.8 * scale, octaves[3].period);
}

float foam_cover() { return still(foam, rest).x; }
float depth_here() { return max(point.z - still(ground, point.xy).x, 0.0); }
float wetness() { return smoothstep(0.0, 0.03 * scale, depth_here()); }
vec3 mirrored(vec3 reflected) { return 1.1 * texture(surroundings, reflected).rgb; }

// The maps carry the surface on under the banks, and the ground may dip below it again.
bool is_stray() { return still(ground, rest).z > 3.0 * cell_size; }

// The bed, bent by refraction and dappled by the waves, fading into the colour of the water and its bubbles.
vec3 underwater(vec3 sight, vec3 normal, float pattern, float cover, float lit) {
  float size = sqrt(scale);
  vec3 ray = refract(sight, normal, 0.75);
  vec3 bed = point + ray * (depth_here() / max(-ray.z, 0.3));
  vec4 below = still(ground, bed.xy);
  vec3 colour =
      mix(gravel(bed.xy, size).rgb, stone(bed, vec3(0.0, 0.0, 1.0), size).rgb, smoothstep(0.01, 0.07, below.y / size));
  float deep = smoothstep(0.0, 0.25 * size, depth_here());
  float dapple = 1.0 + deep * 2.2 * (pattern - 0.55);
  colour *= mix(0.4, 0.8, deep) * matte(vec3(0.0, 0.0, 1.0), sunlit(vec3(bed.xy, point.z)) * dapple);
  vec3 clarity = exp(-vec3(1.1, 0.5, 0.56) * ((depth_here() + distance(point, bed)) / size));
  vec3 daylight = matte(normal, 0.35 + 0.65 * lit);
  colour = mix(vec3(0.003, 0.024, 0.024) * daylight, colour, clarity);
  return mix(colour, vec3(0.06, 0.2, 0.18) * daylight, deep * saturate(cover * (0.3 + 1.1 * pattern)));
}
