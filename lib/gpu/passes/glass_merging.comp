#version 450
#include "pass.glsl"
#include "riffle_glass.h"

// One round of merging. Drop i's neighbours are listed from starts[i] until starts[i + 1].
READS(0, RiffleDrop, drops);
READS(1, int, starts);
READS(2, int, neighbours);
WRITES(3, RiffleDrop, results);
CONSTANTS {
  RiffleGlass glass;
  int count;
};

// The most urgent neighbour, or -1, and how the two meet.
ivec2 partner_of(int own) {
  RiffleEncounter best = RiffleEncounter(RIFFLE_APART, 0.0);
  int partner = -1;
  for (int slot = starts[own]; slot < starts[own + 1]; ++slot) {
    int other = neighbours[slot];
    RiffleEncounter met = riffle_encounter(glass, drops[min(own, other)], drops[max(own, other)]);
    if (met.meeting == RIFFLE_APART || met.meeting > best.meeting) continue;
    if (met.meeting < best.meeting || met.closeness < best.closeness ||
        (met.closeness == best.closeness && drops[other].id < drops[partner].id)) {
      best = met;
      partner = other;
    }
  }
  return ivec2(partner, best.meeting);
}

void main() {
  int own = here().x;
  if (own >= count) return;
  RiffleDrop drop = drops[own];
  ivec2 choice = partner_of(own);
  if (choice.x >= 0 && partner_of(choice.x).x == own) {
    RiffleDrop other = drops[choice.x];
    if (riffle_is_larger(drop, other)) {
      riffle_meet(glass, drop, other, choice.y);
    } else {
      riffle_meet(glass, other, drop, choice.y);
    }
  }
  results[own] = drop;
}
