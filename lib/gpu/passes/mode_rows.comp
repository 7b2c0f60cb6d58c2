#version 450
#include "pass.glsl"
#include "riffle_waves.h"

// Sums the modes of one `north` along the line y = 0, at their phase and a quarter turn on. Any other line is a blend
// of those two, which mode_columns takes.
struct Mode {
  ivec2 waves;
  int cycles;
  float amplitude;
  float phase;
  float steepness;
};

READS(0, Mode, modes);
READS(1, int, row_starts);
WRITES(2, vec3, sums);
CONSTANTS {
  int side;
  int rows;
  int frame;
  int frames;
};

void main() {
  ivec2 size = ivec2(side, rows);
  if (is_outside(size)) return;
  vec3 now = vec3(0.0);
  vec3 quarter_on = vec3(0.0);
  for (int index = row_starts[here().y]; index < row_starts[here().y + 1]; ++index) {
    Mode mode = modes[index];
    float along = float((mode.waves.x + 2 * side) * (2 * here().x + 1) % (2 * side)) / float(2 * side);
    float turns = along + mode.phase - riffle_loop_turns(mode.cycles, frame, frames);
    vec2 heading = normalize(vec2(mode.waves));
    now += riffle_gerstner(heading, mode.amplitude, mode.steepness, turns);
    quarter_on += riffle_gerstner(heading, mode.amplitude, mode.steepness, turns + 0.25);
  }
  sums[at(size, here(), 0)] = now;
  sums[at(size, here(), 1)] = quarter_on;
}
