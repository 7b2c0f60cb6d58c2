#pragma once

#include "glass/scene.hpp"

namespace riffle::glass {

inline constexpr float water_index = 1.333F;  // of refraction

/// The part of the pane that an image covers.
struct Window {
  Vec2 origin;
  Vec2 size;
  int width;
  int height;

  [[nodiscard]] Vec2 texel() const { return {size.x / static_cast<float>(width), size.y / static_cast<float>(height)}; }
};

/// A drop as it is drawn: a cap that is drawn out behind, tapered, and a little out of round.
struct Blob {
  Vec2 centre;
  Vec2 back;  // a unit vector
  float radius;
  float length;  // of the rear half, in radii
  float taper;
  Vec2 oval;    // the outline's second harmonic
  Vec2 lobes;   // and its third
  float scale;  // of heights: the radius, less what keeps the volume of a drawn-out drop
  float inset;  // m of height, which keep the area of a drop that is only a few texels wide
  float skirt;  // radii, out to which its surface goes on below the glass
};

struct Cap {
  explicit Cap(float contact_angle);

  float sphere;     // its radius, over that of the base
  float sunk;       // the depth of its centre, likewise
  float rim_slope;  // the tangent of the contact angle, or 3 for a rim that is steeper than texels can show
};

/// Two drops grow a neck when their surfaces, carried on below the glass, come within this share of the smaller's
/// radius × rim slope.
inline constexpr float neck_blend = 0.6F;
inline constexpr float hem = 0.1F;  // radii; the outer part of a skirt
inline constexpr int band_rows = 32;

/// The first channel of each map in what `draw` gives.
enum MapChannel {
  normal_map = 0,      // right, up, out of the glass
  thickness_map = 3,   // m, of drops and film
  mask_map = 4,        // the share of a texel under drops
  trail_map = 5,       // 1 in fresh film, and 0 on dry glass
  refraction_map = 6,  // right, up: the sines by which a ray through the pane is turned
  map_channels = 8,
};

Image draw(const Scene& scene, const Physics& physics, const Window& window);

/// Of one band of rows. Positions are relative to the window, and copies across the torus's joins are listed too.
struct Band {
  int first_row;
  int last_row;
  std::vector<Blob> blobs;
  std::vector<FilmPiece> film;
};

std::vector<Band> sort_into_bands(const Scene& scene, const Physics& physics, const Window& window);

/// How far from its centre a blob is drawn, to each side.
struct Extent {
  Vec2 low;
  Vec2 high;
};
Extent extent_of(const Blob& blob);
Extent extent_of(const FilmPiece& piece);

void draw_band(const Band& band, const Physics& physics, const Window& window, Image& maps);

}  // namespace riffle::glass
