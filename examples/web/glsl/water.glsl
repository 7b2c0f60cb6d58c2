// One quadrant of a CDLOD patch.
#ifdef RIVER
#define SHADOWS
#endif
#include "common.glsl"
#include "daylight.glsl"
#include "riffle_surface.h"
#include "surface.glsl"

varying vec3 point;
varying vec3 undisturbed;
varying vec2 rest;
varying vec2 lattice;  // in the patch's cells, before the morph
varying float level;   // with the morph as its fraction

#ifdef VERTEX
uniform vec2 morphs[17];  // each level's start and end
in vec4 node;             // x, y, level and quadrant

vec2 vertex_at(float amount) {
  vec2 at = riffle_patch_vertex(ivec2(lattice), ivec2(node.xy), cell_size * float(1 << int(node.z)), amount);
#ifdef RIVER
  at = min(at, extent);
#endif
  return at;
}

void main() {
  lattice = position.xy + vec2(ivec2(int(node.w) & 1, int(node.w) >> 1) * (RIFFLE_PATCH_CELLS / 2));
  vec2 morph = morphs[int(node.z)];
  float amount = riffle_morph_amount(cameraPosition, vec3(vertex_at(0.0), height_at(vertex_at(0.0))), morph.x, morph.y);
  level = node.z + amount;
  rest = vertex_at(amount);
  undisturbed = vec3(rest, height_at(rest)) + waves_at(rest);
  point = with_hulls(with_capsules(with_effects(undisturbed)));
  place(point);
}
#else
uniform float scale;
uniform sampler2DArray slopes;
uniform sampler2DArray foam;
uniform bool shows_wires;
uniform bool shows_levels;

vec2 slope_of(vec2 uv, int layer, vec2 size) {
  return moving(slopes, uv, layer, dFdx(rest) * vec2(1.0, -1.0) / size, dFdy(rest) * vec2(1.0, -1.0) / size).xy;
}

#ifdef RIVER
#include "river_water.glsl"
#else
#include "open_water.glsl"
#endif

// Hulls are left out, since a boat covers the hollow that it makes.
vec2 disturbance_slope() {
  vec3 east = vec3(cell_size, 0.0, 0.0);
  vec3 north = east.yxz;
  return vec2(with_capsules(with_effects(undisturbed + east)).z - with_capsules(with_effects(undisturbed - east)).z,
              with_capsules(with_effects(undisturbed + north)).z - with_capsules(with_effects(undisturbed - north)).z) /
         (2.0 * cell_size);
}

// From 1 against a hull to 0 away from it.
float beside_hulls() {
  float nearest = 0.0;
  for (int index = 0; index < hull_count; ++index) {
    RiffleHull hull = hulls[index];
    vec2 away = point.xy - hull.keel.xy;
    float outside =
        riffle_hull_outline(hull, vec2(dot(away, hull.forward), dot(away.yx, hull.forward * vec2(1.0, -1.0))));
    nearest = max(nearest, smoothstep(0.3 * hull.beam + hull.margin, -0.2 * hull.beam, outside));
  }
  return nearest;
}

vec3 with_guides(vec3 colour) {
  if (shows_levels) {
    vec3 tint = 0.55 + 0.45 * cos(6.283 * (0.17 * level + vec3(0.0, 0.67, 0.33)));
    vec2 to_border = (8.0 - abs(lattice - 8.0)) / fwidth(lattice);
    colour = mix(colour, tint, 0.6) * (0.25 + 0.75 * smoothstep(0.5, 1.5, min(to_border.x, to_border.y)));
  }
  vec3 lines = vec3(lattice, lattice.x - lattice.y);
  vec3 to_edge = abs(fract(lines + 0.5) - 0.5) / fwidth(lines);
  return shows_wires
             ? mix(vec3(0.02), colour, 0.4 + 0.6 * smoothstep(0.0, 0.8, min(to_edge.x, min(to_edge.y, to_edge.z))))
             : colour;
}

void main() {
  vec3 sight = normalize(point - cameraPosition);
  vec2 stirred = disturbance_slope();
  vec3 normal = normalize(vec3(-wave_slope() - stirred, 1.0));
  // The back of a wave is hidden, not black.
  normal = normalize(normal - sight * max(dot(sight, normal) + 0.12, 0.0));
  vec3 reflected = reflect(sight, normal);
  reflected.z = abs(reflected.z);
  float alongside = beside_hulls();
  float lit = sunlit(point) * (1.0 - 0.8 * alongside);
  float pattern = lace();
  float cover = saturate(foam_cover() + 0.3 * alongside + min(2.0 * length(stirred), 0.55));

  vec3 light = mix(underwater(sight, normal, pattern, cover, lit),
                   mirrored(reflected) + 0.2 * lit * glint(reflected, 0.03), fresnel(sight, normal) * wetness());
  float threshold = 0.86 - 0.6 * cover;
  float white = smoothstep(threshold - 0.08, threshold + 0.3, pattern) * smoothstep(0.0, 0.1, cover) * wetness();
  vec3 froth = mix(vec3(0.22, 0.36, 0.38), vec3(0.8), smoothstep(0.25, 0.95, pattern)) *
               (matte(normalize(normal + vec3(0.0, 0.0, 0.2)), 0.12 + 0.88 * lit) + 0.1);
  light = mix(light, froth, white) * (1.0 - 0.8 * alongside * alongside);
  pixel = vec4(with_guides(develop(light, point).rgb), 1.0);
  if (is_stray()) discard;
}
#endif
