#version 450
#include "pass.glsl"
#include "riffle_rainfall.h"

// Steps each drop and writes its four vertices: a position and an opacity.
READS(0, RiffleRainDrop, drops);
READS(1, float, cover);
WRITES(2, vec4, vertices);
CONSTANTS {
  RiffleRainVolume volume;
  RiffleRainCamera camera;
  ivec2 size;
  float cell_size;
  int count;
};

float over(vec3 place) {
  ivec2 texel = riffle_cover_cell(place, size, cell_size);
  return cover[at(size, ivec2(texel.x, size.y - 1 - texel.y), 0)];
}

void main() {
  int index = here().x;
  if (index >= count) return;
  RiffleStreak streak = riffle_step_drop(drops[index], volume, camera);
  streak.opacity *= riffle_uncovered(streak, over(streak.head), over(streak.tail));
  for (int corner = 0; corner < 4; ++corner)
    vertices[4 * index + corner] = vec4(riffle_streak_corner(streak, corner), streak.opacity);
}
