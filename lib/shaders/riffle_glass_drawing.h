// Draws drops and film on glass. Start a height at RIFFLE_DRY_GLASS and add the blobs, the largest first. The height
// is above zero inside a drop, and its slopes give the normal.
#ifndef RIFFLE_GLASS_DRAWING_H
#define RIFFLE_GLASS_DRAWING_H
#include "riffle_types.h"

#define RIFFLE_DRY_GLASS (-0.03)

// For a contact angle θ: 1 / sin θ, 1 / tan θ, and tan θ up to 3.
struct RiffleCap {
  float sphere;
  float sunk;
  float rim_slope;
};

// A round drop has a `stretch` of 1, a `scale` of its radius, a `skirt` of 1.7, and zeros for the rest.
struct RiffleBlob {
  float2 centre;
  float2 back;  // a unit vector toward the tail
  float radius;
  float stretch;  // the length of the rear half, in radii
  float taper;
  float2 oval;   // the outline's second harmonic
  float2 lobes;  // and its third
  float scale;   // of heights
  float inset;   // taken off the height
  float skirt;   // radii, beyond which it has no effect
};

float riffle_add_blob(float height, RiffleBlob blob, RiffleCap cap, float2 position) {
  float2 offset = (position - blob.centre) / blob.radius;
  float2 side = float2(-blob.back.y, blob.back.x);
  float along = dot(offset, blob.back);
  float behind = max(along, 0.0) / blob.stretch;
  float2 p = blob.back * min(along, behind) + side * (dot(offset, side) * (1.0 + blob.taper * behind * behind));
  float2 second = float2(p.x * p.x - p.y * p.y, 2.0 * p.x * p.y);
  float2 third = float2(second.x * p.x - second.y * p.y, second.x * p.y + second.y * p.x);
  float squared = max(dot(p, p) + dot(second, blob.oval) + 2.0 * dot(third, blob.lobes) / (1.0 + dot(p, p)), 0.0);

  float own = -blob.inset;
  if (squared < 1.0) {
    own += (sqrt(cap.sphere * cap.sphere - squared) - cap.sunk) * blob.scale;
  } else {
    own += (1.0 - sqrt(squared)) * cap.rim_slope * blob.scale +
           max(sqrt(squared) - (blob.skirt - 0.1), 0.0) * (20.0 * RIFFLE_DRY_GLASS);
  }
  // A smooth maximum, which raises a neck between close drops.
  float neck = 0.6 * blob.scale * cap.rim_slope;
  float overlap = max(1.0 - abs(own - height) / neck, 0.0);
  return max(own, height) + 0.25 * neck * overlap * overlap;
}

// The share of a texel, `texel` metres wide, that drops cover.
float riffle_glass_cover(float height, RiffleCap cap, float texel) {
  return saturate(0.5 + height / (cap.rim_slope * texel));
}

// Film along a straight piece of a drop's path. Thicknesses are means across it.
struct RiffleFilm {
  float2 start;
  float2 travel;
  float half_width;
  float thickness;
  float end_half_width;
  float end_thickness;
};

// Where pieces overlap, take the thickest.
float riffle_film_thickness(RiffleFilm film, float2 position) {
  float along = saturate(dot(position - film.start, film.travel) / (dot(film.travel, film.travel) + 1e-20));
  float2 across = (position - film.start - film.travel * along) / lerp(film.half_width, film.end_half_width, along);
  float inside = max(1.0 - dot(across, across), 0.0);
  return 1.875 * lerp(film.thickness, film.end_thickness, along) * inside * inside;
}

#endif
