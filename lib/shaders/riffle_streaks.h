// Lights a rain streak from the library of a `streaks` bake. Define how to sample a layer of `streaks` and of
// `ambient` (riffle_flipbook.h finds it in an atlas) before including this:
//
//   #define RIFFLE_STREAK_LIT(layer, uv) …
//   #define RIFFLE_STREAK_AMBIENT(layer, uv) …
//
//   RiffleStreakView view = riffle_streak_view(index, variant, fall, to_eye);
//   float3 colour = sky * riffle_streak_ambient(view, uv);
//   for (each light) colour += irradiance * riffle_streak_light(index, view, to_light, uv);
//
// Add colour × the quad's opacity to the picture. u runs to the right and v from the tail to the head.
#ifndef RIFFLE_STREAKS_H
#define RIFFLE_STREAKS_H
#include "riffle_types.h"

// The counts in the manifest's `index`.
struct RiffleStreakIndex {
  int elevations;
  int azimuths;
  int views;
  int variants;
};

struct RiffleStreakView {
  float3 up;  // reversed for a camera below the drop, which sees the library upside down
  float3 right;
  float3 front;
  int2 drops;  // at the camera elevations below and above
  float blend;
  bool is_from_below;
};

// The lower of the two steps around a share of an axis, and the weight of the upper.
float2 riffle_streak_steps(float share, int count) {
  float place = saturate(share) * float(count - 1);
  float lower = max(min(floor(place), float(count - 2)), 0.0);
  return float2(lower, place - lower);
}

float riffle_streak_rise(float3 way, float3 up) { return atan2(dot(way, up), length(cross(way, up))); }

// `fall` is the direction of the drop's velocity relative to the camera. Directions are of unit length.
RiffleStreakView riffle_streak_view(RiffleStreakIndex index, int variant, float3 fall, float3 to_eye) {
  RiffleStreakView view;
  view.is_from_below = dot(to_eye, fall) > 0.0;
  view.up = view.is_from_below ? fall : -fall;
  view.right = cross(to_eye, fall);
  view.right *= rsqrt(dot(view.right, view.right) + 1e-30);
  view.front = cross(fall, view.right);
  float2 steps = riffle_streak_steps(riffle_streak_rise(to_eye, view.up) / radians(80.0), index.views);
  view.drops = int2(int(steps.x), min(int(steps.x) + 1, index.views - 1)) * index.variants + variant;
  view.blend = steps.y;
  return view;
}

#ifdef RIFFLE_STREAK_AMBIENT
float riffle_streak_ambient(RiffleStreakView view, float2 uv) {
  if (view.is_from_below) uv.y = 1.0 - uv.y;
  return lerp(RIFFLE_STREAK_AMBIENT(view.drops.x, uv), RIFFLE_STREAK_AMBIENT(view.drops.y, uv), view.blend);
}
#endif

#ifdef RIFFLE_STREAK_LIT
float riffle_streak_light(RiffleStreakIndex index, RiffleStreakView view, float3 to_light, float2 uv) {
  float aside = dot(to_light, view.right);
  if (aside < 0.0) uv.x = 1.0 - uv.x;
  if (view.is_from_below) uv.y = 1.0 - uv.y;
  float2 elevation = riffle_streak_steps(riffle_streak_rise(to_light, view.up) / RIFFLE_PI + 0.5, index.elevations);
  float2 azimuth = riffle_streak_steps(atan2(abs(aside), dot(to_light, view.front)) / RIFFLE_PI, index.azimuths);
  float sum = 0.0;
  for (int corner = 0; corner < 8; ++corner) {
    int3 upper = int3(corner / 4, corner / 2 % 2, corner % 2);
    float3 blend = float3(view.blend, elevation.y, azimuth.y);
    float3 weights = lerp(1.0 - blend, blend, float3(upper));
    int layer = (view.drops[upper.x] * index.elevations + int(elevation.x) + upper.y) * index.azimuths +
                int(azimuth.x) + upper.z;
    sum += weights.x * weights.y * weights.z * RIFFLE_STREAK_LIT(layer, uv);
  }
  return sum;
}
#endif

// Where to sample one frame of `sheets`, with wrapping, to make it fall by itself. `scroll` is the manifest's.
float2 riffle_sheet_uv(float2 uv, float2 scroll, float time) { return uv - frac(scroll * time); }

#endif
