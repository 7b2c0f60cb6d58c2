#version 450
#include "pass.glsl"

// Moves each row's sum north to the texel: f(θ + φ) = f(θ)·cos φ + f(θ + ¼ turn)·sin φ.
READS(0, vec3, sums);
WRITES(1, float, displacement);
CONSTANTS {
  int side;
  int rows;
};

void main() {
  if (is_outside(ivec2(side))) return;
  vec3 total = vec3(0.0);
  for (int north = 0; north < rows; ++north) {
    vec2 turn = riffle_turn(float(north * (2 * here().y + 1) % (2 * side)) / float(2 * side));
    ivec2 row = ivec2(here().x, north);
    total += sums[at(ivec2(side, rows), row, 0)] * turn.x + sums[at(ivec2(side, rows), row, 1)] * turn.y;
  }
  WRITE3(displacement, ivec2(side), total);
}
