// Makes the `spots` map of a `ripples` bake, for games that would rather draw it than ship it.
#ifndef RIFFLE_SPOTS_H
#define RIFFLE_SPOTS_H
#include "riffle_random.h"

// The recipe's `spots_across`, `seed` and `resolution`.
struct RiffleSpotPattern {
  int across;
  uint seed;
  int resolution;
};

int riffle_spot_wrap(RiffleSpotPattern pattern, int index) { return (index + 4 * pattern.across) % pattern.across; }

float riffle_spot_slide(RiffleSpotPattern pattern, int row) {
  return riffle_uniform(riffle_stream(riffle_key(pattern.seed), 2), riffle_spot_wrap(pattern, row));
}

// In cells, east and north.
float2 riffle_spot_centre(RiffleSpotPattern pattern, int2 cell) {
  uint bits =
      riffle_bits(riffle_key(pattern.seed), riffle_spot_wrap(pattern, cell.x), riffle_spot_wrap(pattern, cell.y));
  float2 stray = float2(float(bits & 0xffffu), float(bits >> 16u)) / 32768.0 - 1.0;
  return float2(cell) + 0.5 + float2(riffle_spot_slide(pattern, cell.y), 0.0) + 0.3 * stray;
}

// One of the nine cells around a place.
int2 riffle_spot_cell(RiffleSpotPattern pattern, float2 place, int index) {
  int row = int(floor(place.y)) + index / 3 - 1;
  return int2(int(floor(place.x - riffle_spot_slide(pattern, row))) + index % 3 - 1, row);
}

float riffle_spot_radius(RiffleSpotPattern pattern, int2 cell) {
  float2 centre = riffle_spot_centre(pattern, cell);
  float nearest = 1.2;
  for (int index = 0; index < 9; ++index) {
    int2 other = riffle_spot_cell(pattern, centre, index);
    if (other.x != cell.x || other.y != cell.y)
      nearest = min(nearest, length(riffle_spot_centre(pattern, other) - centre));
  }
  return 0.5 * nearest - float(pattern.across) / float(pattern.resolution);
}

// The map's value at a texel, counted from the top left.
float4 riffle_spot(RiffleSpotPattern pattern, int2 texel) {
  float2 place = (float2(int2(texel.x, pattern.resolution - 1 - texel.y)) + 0.5) *
                 (float(pattern.across) / float(pattern.resolution));
  float least_gap = 1e9;
  float4 spot = float4(0.0, 0.5, 0.5, 0.0);
  for (int index = 0; index < 9; ++index) {
    int2 cell = riffle_spot_cell(pattern, place, index);
    float2 offset = place - riffle_spot_centre(pattern, cell);
    float away = max(length(offset), 1e-9);
    float radius = riffle_spot_radius(pattern, cell);
    if (away - radius >= least_gap) continue;
    least_gap = away - radius;
    int number = riffle_spot_wrap(pattern, cell.y) * pattern.across + riffle_spot_wrap(pattern, cell.x);
    spot = float4(saturate(1.0 - away / radius), 0.5 + 0.5 * offset / away,
                  riffle_uniform(riffle_stream(riffle_key(pattern.seed), 1), number));
  }
  return spot;
}

#endif
