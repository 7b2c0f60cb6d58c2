// Wave particles, for making a tile at run time. Lengths are in tiles, and time in loops.
#ifndef RIFFLE_PARTICLES_H
#define RIFFLE_PARTICLES_H
#include "riffle_types.h"

struct RiffleParticle {
  float2 centre;  // in mid-life
  float2 travel;  // in one life
  float radius;
  float height;
  float birth;  // negative for a particle that stands
};

// The particle at `phase` of the loop: its centre, its radius, and its height as it fades in and out.
float4 riffle_particle_now(RiffleParticle particle, float phase) {
  float from_middle = particle.birth < 0.0 ? 0.0 : frac(phase - particle.birth) - 0.5;
  float fade = 1.0 - 4.0 * from_middle * from_middle;
  return float4(particle.centre + particle.travel * from_middle, particle.radius, particle.height * fade * fade);
}

// The displacement east, north and up that it gives `position`, across the tile's edges too.
float3 riffle_particle_displacement(float4 now, float2 position, float sharpness) {
  float2 offset = frac(position - now.xy + 0.5) - 0.5;
  float away = length(offset);
  if (away >= now.z) return float3(0.0, 0.0, 0.0);
  float2 wave = riffle_turn(0.5 * away / now.z);
  float height = now.w * 0.5 * (1.0 + wave.x);
  return float3(-sharpness * wave.y * height * offset / max(away, 1e-12), height);
}

#endif
