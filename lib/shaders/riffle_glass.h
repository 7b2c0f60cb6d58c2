// Rain on glass: reading a bake, and moving, merging and drawing drops at run time. The pane's x runs right and its
// y up, in metres.
//
//   float2 seen = riffle_glass_background_uv(screen_uv, refraction.xy, 0.4);
#ifndef RIFFLE_GLASS_H
#define RIFFLE_GLASS_H
#include "riffle_random.h"

// Where to sample the scene behind the pane, with v = 0 at the top. `reach` is the change in uv for a ray at 45°.
float2 riffle_glass_background_uv(float2 uv, float2 refraction, float reach) {
  return uv + float2(refraction.x, -refraction.y) * (reach * rsqrt(1.0 - dot(refraction, refraction)));
}

// The baked `refraction`, from the baked `normal`.
float2 riffle_glass_refraction(float3 normal) {
  return normal.xy * (normal.z - sqrt(normal.z * normal.z + 1.333 * 1.333 - 1.0));
}

// ---- Motion

struct RiffleDrop {
  float2 position;
  float2 velocity;
  float2 tail;  // the way that it is drawn out; at length 1 it is a full teardrop
  float volume;
  float radius;
  float owed;  // film that has yet to gather into this bead
  int id;
};

// The manifest's `physics`. Forces are divided by the density of water.
struct RiffleGlass {
  float2 period;
  float2 weight;
  float2 wind_push;
  int2 flaw_cells;
  uint flaw_key;
  float seconds;  // of a step
  float cap_volume;
  float hold;
  float drag;
  float evaporation;
  float flaws;
  float film_thickness;
  float film_lifetime;
  float wet_preference;
  float attract_distance;
  float merge_distance;
  float absorb_ratio;
  float merge_pace;
};

float riffle_drop_radius(RiffleGlass glass, float volume) {
  return volume > 0.0 ? pow(volume / glass.cap_volume, 1.0 / 3.0) : 0.0;
}

// The shortest way from one point of the pane to another.
float2 riffle_glass_between(RiffleGlass glass, float2 from, float2 to) {
  return to - from - glass.period * floor((to - from) / glass.period + 0.5);
}

float2 riffle_glass_wrap(RiffleGlass glass, float2 position) {
  return position - glass.period * floor(position / glass.period);
}

float2 riffle_flaw_corner(RiffleGlass glass, int2 cell) {
  int2 index = cell % glass.flaw_cells;
  uint hash = riffle_bits(glass.flaw_key, index.x, index.y);
  return float2(uint2(hash & 0xffffu, hash >> 16)) / 32768.0 - 1.0;
}

// Within ±1: how much harder the surface holds, and to which side it steers.
float2 riffle_flaw(RiffleGlass glass, float2 position) {
  float2 place = position / glass.period * float2(glass.flaw_cells);
  int2 cell = int2(floor(place));
  float2 t = smoothstep(0.0, 1.0, place - floor(place));
  return lerp(lerp(riffle_flaw_corner(glass, cell), riffle_flaw_corner(glass, cell + int2(1, 0)), t.x),
              lerp(riffle_flaw_corner(glass, cell + int2(0, 1)), riffle_flaw_corner(glass, cell + int2(1, 1)), t.x),
              t.y);
}

float2 riffle_drop_push(RiffleGlass glass, RiffleDrop drop) {
  return glass.weight * drop.volume + glass.wind_push * (drop.radius * drop.radius);
}

// Where a drop feels for wet glass: ahead, on its left for a `side` of 1 and on its right for -1.
float2 riffle_drop_feeler(RiffleGlass glass, RiffleDrop drop, float side) {
  float2 push = riffle_drop_push(glass, drop);
  float2 ahead = push / (length(push) + 1e-18);
  return drop.position + ahead * (drop.radius + 0.001) + float2(-ahead.y, ahead.x) * (drop.radius * side);
}

// One step of position and shape. `dry_for` is the seconds since a drop passed the left feeler, and the right.
RiffleDrop riffle_slide_drop(RiffleGlass glass, RiffleDrop drop, float2 dry_for) {
  float2 wet = saturate(1.0 - dry_for / (2.0 * glass.film_lifetime)) * glass.wet_preference;
  float2 flaw = riffle_flaw(glass, drop.position) * glass.flaws;
  float2 push = riffle_drop_push(glass, drop);
  float plain_hold = glass.hold * drop.radius;
  float hold = plain_hold * (1.0 + flaw.x) * (1.0 - 0.5 * (wet.x + wet.y));
  float turn = (3.5 * flaw.y + 2.5 * (wet.x - wet.y)) * min(plain_hold / (length(push) + 1e-18), 1.0);
  push = (push + float2(-push.y, push.x) * turn) * rsqrt(1.0 + turn * turn);

  float per_volume = glass.seconds / drop.volume;
  float2 unheld = drop.velocity + push * per_volume;
  drop.velocity = unheld * max(1.0 - hold * per_volume / (length(unheld) + 1e-18), 0.0) /
                  (1.0 + glass.drag * drop.radius * per_volume);
  drop.position = riffle_glass_wrap(glass, drop.position + drop.velocity * glass.seconds);
  drop.tail = lerp(drop.tail, -drop.velocity / (length(drop.velocity) + 0.05), glass.seconds / (glass.seconds + 0.07));
  drop.tail *= 1.0 - 0.002 / max(length(drop.tail), 0.002);
  return drop;
}

// The volumes that a drop leaves as film, evaporates, and gathers from the film, in the step that it has just slid.
// `sink` is the share that a moving drop loses in a second, beside evaporation.
float3 riffle_drop_exchange(RiffleGlass glass, RiffleDrop drop, float sink) {
  float speed = length(drop.velocity);
  float thickness = glass.film_thickness * (1.0 + speed / 0.2);
  float film = min(thickness * 2.0 * drop.radius * speed * glass.seconds, 0.5 * drop.volume);
  float vapour = glass.evaporation * drop.radius + sink * drop.volume * min(speed / 0.001, 1.0);
  float share = drop.owed > 0.02 * drop.volume ? glass.seconds / (glass.seconds + 0.25) : 1.0;
  return float3(film, min(vapour * glass.seconds, drop.volume - film), drop.owed * share);
}

// ---- Merging. Two drops act on each other when each is the other's most urgent partner.

#define RIFFLE_MERGE 0
#define RIFFLE_ABSORB 1
#define RIFFLE_ATTRACT 2
#define RIFFLE_APART 3

// The lower meeting is the more urgent, and then the lower closeness.
struct RiffleEncounter {
  int meeting;
  float closeness;
};

RiffleEncounter riffle_encounter(RiffleGlass glass, RiffleDrop a, RiffleDrop b) {
  float2 offset = riffle_glass_between(glass, a.position, b.position);
  float2 travel = (b.velocity - a.velocity) * glass.seconds;
  float parting = dot(offset, travel);
  float nearest = length(offset - travel * saturate(parting / (dot(travel, travel) + 1e-20)));
  RiffleEncounter met;
  met.closeness = nearest / (a.radius + b.radius);
  if (met.closeness >= glass.merge_distance) {
    met.meeting = met.closeness < glass.attract_distance && parting <= 0.0 ? RIFFLE_ATTRACT : RIFFLE_APART;
    return met;
  }
  float least = min(a.volume, b.volume);
  bool gradual = max(length(a.velocity), length(b.velocity)) < 0.003 && nearest > abs(a.radius - b.radius) &&
                 max(a.volume, b.volume) > glass.absorb_ratio * least && least > 1e-14;
  met.meeting = gradual ? RIFFLE_ABSORB : RIFFLE_MERGE;
  return met;
}

bool riffle_is_larger(RiffleDrop a, RiffleDrop b) { return a.volume != b.volume ? a.volume > b.volume : a.id < b.id; }

RiffleDrop riffle_merged(RiffleGlass glass, RiffleDrop large, RiffleDrop small) {
  float2 offset = riffle_glass_between(glass, large.position, small.position);
  large.volume += small.volume;
  large.owed += small.owed;
  large.radius = riffle_drop_radius(glass, large.volume);
  float share = small.volume / large.volume;
  large.position = riffle_glass_wrap(glass, large.position + offset * share);
  large.velocity = lerp(large.velocity, small.velocity, share);
  large.tail = lerp(large.tail, small.tail, share) + offset * (share * (1.0 - share) / large.radius);
  large.tail /= max(1.0, length(large.tail));
  return large;
}

// After a merge, `small` has no water.
void riffle_meet(RiffleGlass glass, inout RiffleDrop large, inout RiffleDrop small, int meeting) {
  float gap = (large.radius + small.radius) * (glass.attract_distance - glass.merge_distance);
  if (meeting != RIFFLE_ATTRACT) {
    RiffleDrop part = small;
    if (meeting == RIFFLE_ABSORB) {
      part.volume *= glass.merge_pace;
      part.owed = 0.0;
    }
    large = riffle_merged(glass, large, part);
    small.volume -= part.volume;
    small.owed -= part.owed;
    small.radius = meeting == RIFFLE_MERGE ? 0.0 : riffle_drop_radius(glass, small.volume);
    if (meeting == RIFFLE_MERGE) return;
    gap = 2.0 * part.radius;
  }
  float2 offset = riffle_glass_between(glass, large.position, small.position);
  float2 closing = offset * min(1.0, gap * glass.merge_pace / (length(offset) + 1e-12));
  float share = small.volume / (large.volume + small.volume);
  large.position = riffle_glass_wrap(glass, large.position + closing * share);
  small.position = riffle_glass_wrap(glass, small.position - closing * (1.0 - share));
}

#endif
