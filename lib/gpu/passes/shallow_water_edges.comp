#version 450
#include "shallow_water.glsl"

// One group finishes a step: it feeds the springs, sets the flow through the openings, and moves the clock on.
struct Spring {
  ivec2 cell;
  float rise;
};

struct Opening {
  ivec2 cell;
  ivec2 outward;
  int type;
  float value;
  float depth;
  float settled;
};

const int inlet = 0;
const int level = 1;
const int normal_depth = 2;

READS(16, Spring, springs);
WRITES(17, Opening, openings);

shared uint edge_speed;

// The velocity out, and the depth that it carries.
vec2 crossing(inout Opening opening, int cell, float approach, float sideways) {
  float inside = new_depth[cell];
  float critical = sqrt(RIFFLE_GRAVITY * inside);
  vec2 free_fall = vec2(max(critical, approach), inside);
  if (opening.type == inlet) {
    float carried =
        opening.depth > 0.0 ? opening.depth : max(inside, pow(opening.value / sqrt(RIFFLE_GRAVITY), 2.0 / 3.0));
    return vec2(-opening.value / carried, carried);
  }
  if (opening.type == level) {
    float outside = max(opening.value - bed[cell], 0.0);
    float deeper = max(inside, outside);
    if (deeper <= dry_depth) return vec2(0.0);
    // Bélanger's condition: the approach has more momentum than a jump up to the tailwater can take.
    if (approach > 0.0 && 2.0 * approach * approach * inside > RIFFLE_GRAVITY * deeper * (deeper + inside)) {
      opening.settled = approach;
      return free_fall;
    }
    float velocity = clamp(opening.settled + sqrt(RIFFLE_GRAVITY / deeper) * (inside - outside),
                           -sqrt(RIFFLE_GRAVITY * deeper), critical);
    opening.settled = mix(opening.settled, velocity, level_relaxation);
    return vec2(velocity, velocity > 0.0 ? inside : outside);
  }
  if (inside <= dry_depth) return vec2(0.0);
  if (opening.type != normal_depth) return free_fall;
  float trend_depth = inside + opening.depth;
  if (trend_depth <= dry_depth) return vec2(0.0);
  float regained = max(1.0 - inside * inside / (trend_depth * trend_depth), -0.3);
  trend_depth += regained * 0.5 * min(approach * approach / RIFFLE_GRAVITY, min(inside, trend_depth));
  float n = max(roughness[cell], 1e-4);
  float drive = opening.value * pow(trend_depth, 4.0 / 3.0) / (n * n);
  float aside = 0.5 * sideways * sideways;
  float velocity = drive * inversesqrt(aside + length(vec2(aside, drive)) + 1e-20) * trend_depth / inside;
  return velocity > critical ? free_fall : vec2(velocity, inside);
}

float open(int index, float seconds) {
  Opening opening = openings[index];
  int cell = index_of(opening.cell);
  ivec2 owner = opening.cell + min(opening.outward, 0);
  int face = index_of(owner);
  int inner = index_of(owner - opening.outward);
  float sense = float(opening.outward.x + opening.outward.y);
  bool eastward = opening.outward.x != 0;
  vec2 flux = eastward ? crossing(opening, cell, sense * east_velocity[inner],
                                  0.5 * (north_velocity[cell] + north_velocity[cell - stride]))
                       : crossing(opening, cell, sense * north_velocity[inner],
                                  0.5 * (east_velocity[cell] + east_velocity[cell - 1]));
  openings[index].settled = opening.settled;
  // The step pass averages only the faces of cells on the map.
  float weight = is_sampled != 0 && min(owner.x, owner.y) < 0 ? mean_weight(seconds) : 0.0;
  if (eastward) {
    new_east_velocity[face] = sense * flux.x;
    new_east[face] = sense * flux.x * flux.y;
    mean_east[face] += weight * (east[face] - mean_east[face]);
  } else {
    new_north_velocity[face] = sense * flux.x;
    new_north[face] = sense * flux.x * flux.y;
    mean_north[face] += weight * (north[face] - mean_north[face]);
  }
  return flux.x * flux.y == 0.0 ? 0.0 : signal_speed(abs(flux.x), flux.y);
}

void main() {
  int thread = here().x;
  float seconds = courant / speed * cell_size;
  float fastest = least_speed;
  if (thread == 0) edge_speed = next_speed;
  for (int index = thread; index < spring_count; index += group_threads) {
    int cell = index_of(springs[index].cell);
    new_depth[cell] += springs[index].rise * seconds;
    fastest = max(fastest, signal_speed(0.0, new_depth[cell]));
  }
  groupMemoryBarrier();
  barrier();
  for (int index = thread; index < opening_count; index += group_threads) fastest = max(fastest, open(index, seconds));
  atomicMax(edge_speed, floatBitsToUint(fastest));
  barrier();
  if (thread != 0) return;
  speed = uintBitsToFloat(edge_speed);
  next_speed = 0;
  elapsed += seconds;
  if (is_sampled != 0) sampled += seconds;
}
