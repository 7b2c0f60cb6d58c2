#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#include "shallow_water.glsl"

// One step for a cell and its east and north faces. Both faces are worked as the two lanes of a vec2.
shared uint group_speed;

float drained(int cell, float seconds) {
  float net = (east[cell] - east[cell - 1]) + (north[cell] - north[cell - stride]);
  return max(depth[cell] - net * seconds / cell_size, 0.0);
}

// Each face's own kind of value, at a neighbour given along and across that face's normal.
#define OWN(x, y, along, across) vec2(x[cell + (along) + (across)*stride], y[cell + (along)*stride + (across)])
#define VELOCITY(along, across) OWN(east_velocity, north_velocity, along, across)
#define DISCHARGE(along, across) OWN(east, north, along, across)
#define CROSS_VELOCITY(along, across) OWN(north_velocity, east_velocity, along, across)
#define CROSS_DISCHARGE(along, across) OWN(north, east, along, across)

// Momentum that a discharge brings in, relative to the face's own. What flows out takes the face's velocity along.
vec2 brought(vec2 inflow, vec2 velocity, vec2 own) { return max(inflow, 0.0) * (velocity - own); }

// The same through the cell behind the face; the cell ahead is its mirror image. Where the flow speeds up, it pays
// at least Bernoulli's price, and the velocity that it carries leans to the downwind face.
vec2 from_behind(vec2 inflow, vec2 velocity, vec2 own, vec2 face_depth) {
  vec2 gain = max(own - velocity, 0.0);
  vec2 bernoulli = sign(gain) * face_depth * 0.5 * (velocity + own);
  return brought(max(inflow, bernoulli), velocity, own) + downwind_share * abs(inflow) * gain;
}

float step_cell(int cell, float seconds) {
  float own_depth = drained(cell, seconds);
  vec2 next_depth = vec2(drained(cell + 1, seconds), drained(cell + stride, seconds));
  vec2 velocity = vec2(0.0);
  vec2 discharge = vec2(0.0);
  if (bed[cell] >= wall_bed) {
    own_depth = 0.0;
  } else if (own_depth + next_depth.x + next_depth.y > dry_depth) {
    vec2 u = VELOCITY(0, 0);
    vec2 mean = 0.5 * max(own_depth + next_depth, dry_depth);
    vec2 momentum = from_behind(0.5 * (DISCHARGE(-1, 0) + DISCHARGE(0, 0)), VELOCITY(-1, 0), u, mean) -
                    from_behind(-0.5 * (DISCHARGE(0, 0) + DISCHARGE(1, 0)), -VELOCITY(1, 0), -u, mean) +
                    brought(0.5 * (CROSS_DISCHARGE(0, -1) + CROSS_DISCHARGE(1, -1)), VELOCITY(0, -1), u) +
                    brought(-0.5 * (CROSS_DISCHARGE(0, 0) + CROSS_DISCHARGE(1, 0)), VELOCITY(0, 1), u);

    vec2 next_bed = OWN(bed, bed, 1, 0);
    vec2 climb = next_bed - bed[cell];
    vec2 deepening = next_depth - own_depth;
    vec2 rise = climb + (deepening + wave_damping * (deepening - (OWN(depth, depth, 1, 0) - depth[cell])));
    vec2 steepest = steepest_slope * cell_size + 2.0 * mean;
    vec2 acceleration = (momentum / mean - RIFFLE_GRAVITY * clamp(rise, -steepest, steepest)) / cell_size;

    vec2 v = 0.25 * (CROSS_VELOCITY(0, 0) + CROSS_VELOCITY(1, 0) + CROSS_VELOCITY(0, -1) + CROSS_VELOCITY(1, -1));
    vec2 n = 0.5 * (roughness[cell] + OWN(roughness, roughness, 1, 0));
    vec2 drag = RIFFLE_GRAVITY * n * n * sqrt(u * u + v * v) * pow(mean, vec2(-4.0 / 3.0));
    float fastest = cell_size / seconds;
    u = clamp(u + seconds * (acceleration - drag * u) / (1.0 + 2.0 * seconds * drag), -fastest, fastest);

    vec2 over_sill = mix(next_depth + min(climb, 0.0), own_depth - max(climb, 0.0), greaterThan(u, vec2(0.0)));
    over_sill =
        min(over_sill, max(mean, least_depth_share * mix(next_depth, vec2(own_depth), greaterThan(u, vec2(0.0)))));
    for (int axis = 0; axis < 2; ++axis) {
      if (over_sill[axis] <= dry_depth || next_bed[axis] >= wall_bed) continue;
      velocity[axis] = u[axis];
      discharge[axis] = u[axis] * over_sill[axis];
    }
  }
  new_depth[cell] = own_depth;
  new_east[cell] = discharge.x;
  new_north[cell] = discharge.y;
  new_east_velocity[cell] = velocity.x;
  new_north_velocity[cell] = velocity.y;
  if (is_sampled != 0) {
    float weight = mean_weight(seconds);
    mean_depth[cell] += weight * (depth[cell] - mean_depth[cell]);
    mean_east[cell] += weight * (east[cell] - mean_east[cell]);
    mean_north[cell] += weight * (north[cell] - mean_north[cell]);
  }
  return signal_speed(abs(velocity.x) + abs(velocity.y), own_depth);
}

void main() {
  if (gl_LocalInvocationIndex == 0) group_speed = 0;
  barrier();
  float fastest = subgroupMax(is_outside(size) ? 0.0 : step_cell(index_of(here()), courant / speed * cell_size));
  if (subgroupElect()) atomicMax(group_speed, floatBitsToUint(fastest));
  barrier();
  if (gl_LocalInvocationIndex == 0 && group_speed > 0) atomicMax(next_speed, group_speed);
}
