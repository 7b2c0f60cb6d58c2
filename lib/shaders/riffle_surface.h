// The shape of a displaced surface: its CDLOD vertices, its normal, its strain and its refraction.
#ifndef RIFFLE_SURFACE_H
#define RIFFLE_SURFACE_H
#include "riffle_types.h"

#define RIFFLE_PATCH_CELLS 16

// From 0 to 1 over a level's morph range. `unmorphed` is the vertex at its base height, before any displacement.
float riffle_morph_amount(float3 eye, float3 unmorphed, float morph_start, float morph_end) {
  return saturate((distance(eye, unmorphed) - morph_start) / (morph_end - morph_start));
}

// Slides each odd vertex of a patch onto its even neighbour. `index` runs from 0 to 16, and `corner` and `size` are
// the patch's square, not its box. Sample the height and the displacement at the result.
float2 riffle_morph_vertex(int2 index, float2 corner, float size, float amount) {
  return corner + (float2(index) - float2(index % 2) * amount) * (size / float(RIFFLE_PATCH_CELLS));
}

// The same for the patch `node` of a level whose cells are `cell` metres wide, from the bake's origin. Neighbours get
// the same bits, so their edges show no pinholes. On a river, keep the result within the maps' extent.
float2 riffle_patch_vertex(int2 index, int2 node, float cell, float amount) {
  return riffle_morph_vertex(index, float2(node * RIFFLE_PATCH_CELLS), float(RIFFLE_PATCH_CELLS), amount) * cell;
}

// The unit normal in xyz and the strain in w, from how the displacement changes per metre east and north.
float4 riffle_normal_and_strain(float3 per_east, float3 per_north) {
  float3 area = cross(float3(1.0, 0.0, 0.0) + per_east, float3(0.0, 1.0, 0.0) + per_north);
  return float4(area * rsqrt(dot(area, area) + 1e-20), 1.0 - area.z);
}

// How far east and north a ray from straight above lands from the plumb line, `depth` metres under the surface.
float2 riffle_refraction(float3 normal, float depth) {
  float3 ray = refract(float3(0.0, 0.0, -1.0), float3(normal.xy, max(normal.z, 0.0)), 1.0 / 1.333);
  return ray.xy * (depth / -ray.z);
}

#endif
