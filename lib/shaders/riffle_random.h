// The hashes that Riffle's bakes draw their random numbers from.
#ifndef RIFFLE_RANDOM_H
#define RIFFLE_RANDOM_H
#include "riffle_types.h"

uint riffle_scramble(uint x) {
  x = (x ^ (x >> 16u)) * 0x7feb352du;
  x = (x ^ (x >> 15u)) * 0x846ca68bu;
  return x ^ (x >> 16u);
}

// A generator is its key.
uint riffle_key(uint seed) { return riffle_scramble(seed + 0x9e3779b9u); }

uint riffle_bits(uint key, int x, int y) {
  return riffle_scramble(key ^ (uint(x) * 0x9e3779b9u + uint(y) * 0x85ebca6bu));
}

uint riffle_stream(uint key, int name) { return riffle_key(riffle_bits(key, name, 0)); }

// From 0 up to 1.
float riffle_uniform(uint key, int element) { return float(riffle_bits(key, element, 0) >> 8u) / 16777216.0; }

#endif
