// What the two shallow-water passes share. Their grids have a halo, and docs/river.md gives the scheme.
#include "pass.glsl"

CONSTANTS {
  ivec2 size;
  int stride;
  int corner;  // the index of cell (0, 0)
  float cell_size;
  float wall_bed;
  float dry_depth;
  float courant;
  float wave_damping;
  float wave_stiffness;
  float steepest_slope;
  float downwind_share;
  float least_depth_share;
  float least_speed;
  float level_relaxation;
  int spring_count;
  int opening_count;
  int is_sampled;
};

// The time step is chosen on the device, so steps queue up without waiting for the host.
layout(binding = 0, scalar) restrict buffer Clock {
  float speed;
  uint next_speed;  // a positive float's bits, which order as integers do
  float elapsed;
  float sampled;
};

READS(1, float, bed);
READS(2, float, roughness);
READS(3, float, depth);
READS(4, float, east);
READS(5, float, north);
READS(6, float, east_velocity);
READS(7, float, north_velocity);
WRITES(8, float, new_depth);
WRITES(9, float, new_east);
WRITES(10, float, new_north);
WRITES(11, float, new_east_velocity);
WRITES(12, float, new_north_velocity);
WRITES(13, float, mean_depth);
WRITES(14, float, mean_east);
WRITES(15, float, mean_north);

int index_of(ivec2 cell) { return corner + cell.y * stride + cell.x; }

float signal_speed(float drift, float water) { return 0.5 * (drift + sqrt(drift * drift + wave_stiffness * water)); }

float mean_weight(float seconds) { return seconds / (sampled + seconds); }
