#version 450
#include "pass.glsl"
#include "riffle_glass_drawing.h"

// The heights of drops and of film, with a border of one texel. What can touch bin i is listed from starts[i] until
// starts[i + 1].
READS(0, RiffleBlob, blobs);
READS(1, int, blob_starts);
READS(2, RiffleFilm, film);
READS(3, int, film_starts);
WRITES(4, float, heights);
CONSTANTS {
  RiffleCap cap;
  ivec2 size;
  vec2 texel;
  ivec2 bin_size;
  int bin_columns;
};

void main() {
  if (is_outside(size + 2)) return;
  vec2 position = (vec2(here()) - 0.5) * texel;
  ivec2 place = clamp(here() - 1, ivec2(0), size - 1) / bin_size;
  int bin = place.y * bin_columns + place.x;
  float height = RIFFLE_DRY_GLASS;
  for (int next = blob_starts[bin]; next < blob_starts[bin + 1]; ++next)
    height = riffle_add_blob(height, blobs[next], cap, position);
  float wet = 0.0;
  for (int next = film_starts[bin]; next < film_starts[bin + 1]; ++next)
    wet = max(wet, riffle_film_thickness(film[next], position));
  heights[at(size + 2, here(), 0)] = height;
  heights[at(size + 2, here(), 1)] = wet;
}
