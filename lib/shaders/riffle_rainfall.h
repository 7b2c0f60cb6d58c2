// Steps the drops of a `rainfall` bake and expands them into quads. A drop has no state, so a vertex shader can do it
// all:
//
//   RiffleStreak streak = riffle_step_drop(drops[instance], volume, camera);
//   streak.opacity *= riffle_uncovered(streak, cover(riffle_cover_cell(streak.head, …)),
//   cover(riffle_cover_cell(streak.tail, …))); position = riffle_streak_corner(streak, vertex);
//
// Vectors are east, north and up, in metres from the bake's origin and datum.
#ifndef RIFFLE_RAINFALL_H
#define RIFFLE_RAINFALL_H
#include "riffle_types.h"

// One record of drops.bin.
struct RiffleRainDrop {
  float3 start;
  float diameter;
  float3 velocity;
  float phase;
};

// The manifest's `volume`.
struct RiffleRainVolume {
  float clip_radius;
  float near_clip;
  float height;
  float loop_seconds;
};

struct RiffleRainCamera {
  float3 eye;
  float3 velocity;
  float phase;        // of the loop, from 0 to 1
  float exposure;     // s
  float pixel_angle;  // radians; no quad is thinner, and a widened one is fainter
};

struct RiffleStreak {
  float3 head;
  float3 tail;
  float3 side;  // half of the width, to the right
  float opacity;
};

RiffleStreak riffle_step_drop(RiffleRainDrop drop, RiffleRainVolume volume, RiffleRainCamera camera) {
  float life = frac(drop.phase + camera.phase);
  float3 box = float3(2.0 * volume.clip_radius, 2.0 * volume.clip_radius, volume.height);
  float3 offset = drop.start - camera.eye + drop.velocity * (life * volume.loop_seconds);
  offset -= box * floor(offset / box + 0.5);
  float3 trail = (camera.velocity - drop.velocity) * camera.exposure;
  float away = length(offset);
  float width = max(drop.diameter, away * camera.pixel_angle);
  float3 across = cross(offset, trail);

  float outward = max(away / volume.clip_radius, 2.0 * abs(offset.z) / volume.height);
  float shown = min(min(min(life, 1.0 - life) / 0.02, (1.0 - outward) / 0.2), away / volume.near_clip - 1.0);
  RiffleStreak streak;
  streak.head = camera.eye + offset;
  streak.tail = streak.head + trail;
  streak.side = across * (0.5 * width / (length(across) + 1e-12));
  streak.opacity = saturate(shown) * drop.diameter * drop.diameter / (width * (length(trail) + drop.diameter));
  return streak;
}

// The texel of `cover` over a place, counted from the top left. Read it without filtering.
int2 riffle_cover_cell(float3 place, int2 size, float cell_size) {
  int2 cell = int2(clamp(place.xy * (1.0 / cell_size), float2(0.0, 0.0), float2(size - 1)));
  return int2(cell.x, size.y - 1 - cell.y);
}

// 0 where either end is below the cover's height there.
float riffle_uncovered(RiffleStreak streak, float over_head, float over_tail) {
  return saturate(min(streak.head.z - over_head, streak.tail.z - over_tail) / 0.02);
}

// Corners 0 to 3 of a triangle strip: the head's left and right, then the tail's.
float3 riffle_streak_corner(RiffleStreak streak, int corner) {
  return (corner < 2 ? streak.head : streak.tail) + streak.side * (corner % 2 == 0 ? -1.0 : 1.0);
}

// The same corner's place in a streak texture.
float2 riffle_streak_uv(int corner) { return float2(float(corner % 2), corner < 2 ? 1.0 : 0.0); }

#endif
