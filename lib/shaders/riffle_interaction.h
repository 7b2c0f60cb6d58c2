// What disturbs a surface. After the waves have displaced a vertex, and in this order:
//
//   vertex += riffle_offset(offsets(riffle_offset_uv(area, vertex.xy)), area, vertex.xy);
//   for each capsule that touches the patch: vertex.z = riffle_capsule(capsule, vertex);
//   for each hull that touches the patch:    vertex.z = riffle_hull(hull, vertex);
//
// Positions are metres east, north and up of the bake's origin.
#ifndef RIFFLE_INTERACTION_H
#define RIFFLE_INTERACTION_H
#include "riffle_types.h"

// (1 − s²)² within ±1, and 0 beyond.
float riffle_bump(float s) {
  float inside = max(1.0 - s * s, 0.0);
  return inside * inside;
}

// A particle of a splash, a wake or a blast. It reaches `ring` + `radius` from its centre.
struct RiffleEffect {
  float2 centre;
  float radius;
  float amplitude;
  float ring;
  float sharpness;
};

// The offset east, north and up that it gives `position`.
float3 riffle_effect(RiffleEffect effect, float2 position) {
  float2 away = position - effect.centre;
  float across = (length(away) - effect.ring) / effect.radius;
  float up = effect.amplitude * riffle_bump(across);
  float2 outward = away / max(length(away), max(min(effect.ring, effect.radius), 1e-6));
  return float3(outward * (-2.0 * effect.sharpness * across * up), up);
}

// R11G11B10 floats have no sign, so the buffer is cleared to this, and holds it plus offset / range.
#define RIFFLE_OFFSET_BIAS 1.0

struct RiffleOffsetArea {
  float2 origin;  // the south-west corner
  float texel;
  int2 size;
  float range;
};

// What an effect adds to the buffer. Height gets red, which has one more bit than blue.
float3 riffle_encode_offset(float3 offset, RiffleOffsetArea area) { return offset.zxy / area.range; }

// With v = 0 at the south edge. Sample with clamping.
float2 riffle_offset_uv(RiffleOffsetArea area, float2 position) {
  return (position - area.origin) / (float2(area.size) * area.texel);
}

// East, north and up. It fades out over the last four texels, so that the buffer's edge makes no step.
float3 riffle_offset(float3 stored, RiffleOffsetArea area, float2 position) {
  float2 texels = (position - area.origin) / area.texel;
  float2 inside = min(texels, float2(area.size) - texels);
  return (stored.yzx - RIFFLE_OFFSET_BIAS) * (area.range * saturate(0.25 * min(inside.x, inside.y)));
}

struct RiffleCapsule {
  float3 from;
  float3 to;
  float radius;
  float2 velocity;  // through the water
};

// The vertex's new height: a dip within one radius, and a swell out to two.
float riffle_capsule(RiffleCapsule capsule, float3 vertex) {
  float3 axis = capsule.to - capsule.from;
  float share = saturate(dot(vertex - capsule.from, axis) / max(dot(axis, axis), 1e-12));
  float3 away = (vertex - capsule.from - axis * share) / capsule.radius;
  float radii = length(away);
  float2 head = capsule.velocity * (length(capsule.velocity) / (2.0 * RIFFLE_GRAVITY * capsule.radius));
  float swell = 0.15 + clamp(dot(away.xy, head) / max(radii, 0.5), -0.5, 0.5);
  return vertex.z + capsule.radius * (swell * riffle_bump((radii - 1.3) / 0.7) - riffle_bump(radii));
}

struct RiffleHull {
  float3 keel;
  float2 forward;  // the cosine and sine of the heading
  float2 slope;    // the tangents of the pitch and the roll
  float overall_length;
  float beam;
  float bow;
  float rise;
  float margin;  // at least the longest edge of the triangles around it
};

// Metres outside the outline, for a point ahead and to port of the keel; negative within it.
float riffle_hull_outline(RiffleHull hull, float2 aboard) {
  float radius = 2.0 * hull.bow > hull.beam ? hull.bow * hull.bow / hull.beam + 0.25 * hull.beam : hull.bow;
  float2 past = float2(aboard.x - 0.5 * hull.overall_length + hull.bow, abs(aboard.y) - 0.5 * hull.beam + radius);
  float sides = length(max(past, float2(0.0, 0.0))) + min(max(past.x, past.y), 0.0) - radius;
  return max(sides, -0.5 * hull.overall_length - aboard.x);
}

// The vertex's new height: no higher than the bottom, which lets go over a quarter of the beam outside.
float riffle_hull(RiffleHull hull, float3 vertex) {
  float2 away = vertex.xy - hull.keel.xy;
  float2 aboard = float2(dot(away, hull.forward), away.y * hull.forward.x - away.x * hull.forward.y);
  float outside = riffle_hull_outline(hull, aboard) - hull.margin;
  float climb = saturate(1.0 + 2.0 * outside / hull.beam);
  float bottom = hull.keel.z + dot(aboard, hull.slope) + hull.rise * climb * climb;
  return vertex.z - max(vertex.z - bottom, 0.0) * riffle_bump(4.0 * max(outside, 0.0) / hull.beam);
}

#endif
