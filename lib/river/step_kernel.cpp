// One step of the shallow-water equations on a staggered grid, after Stelling and Duinmeijer (2003).
//
// Continuity goes first: h' = h − (Δt/Δx)·Σq. Then each face's velocity u feels the new surface slope, the momentum
// that flows into its control volume, and Manning friction; and its discharge is u times the water above the sill on
// the upwind side. Writing advection as inflow × velocity difference ÷ mean depth conserves momentum, so jumps stand
// where they should. With k = Δt·g·n²·|U|/h^(4/3), one Newton step of implicit friction gives
//
//   u' = (u·(1 + k) − (Δt/Δx)·(g·Δη + advection)) / (1 + 2k),
//
// whose steady state does not depend on Δt. Where the water speeds up and thins, plain upwinding is a cell late, and
// a weir would hold back 3% too little. There the face takes the mean depth, and advection leans a little downwind.
// Where it is squeezed over a step, advection is at least Δ(u²/2), so that speed is paid for in head.
#include "river/step_kernel.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "river/step_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

using namespace river;

/// The arrays that a face reads, named for a face whose normal is the axis `along`.
struct Axis {
  const float* velocity;
  const float* discharge;
  const float* cross_velocity;
  const float* cross_discharge;
  std::ptrdiff_t along;
  std::ptrdiff_t across;
};

struct Column {
  Floats bed;
  Floats depth;     // after continuity
  Floats pressure;  // that depth, with damping
  Floats roughness;
};

struct Face {
  Floats velocity;
  Floats discharge;
};

struct Constants {
  Floats step_over_cell;
  Floats friction;  // Δt·g/4; the quarter averages two roughnesses
  Floats steepest_drop;
  Floats top_speed;
};

HWY_INLINE Face step_face(const Axis& axis, std::ptrdiff_t at, const Column& here, const Column& next,
                          const Constants& constants) {
  const Floats u = load(axis.velocity + at);
  const Floats q = load(axis.discharge + at);

  // Twice the discharge into the face's control volume through each of its four sides.
  const Floats behind = q + load(axis.discharge + at - axis.along);
  const Floats ahead = q + load(axis.discharge + at + axis.along);
  const float* cross = axis.cross_discharge + at;
  const Floats from_right = hn::Max(load(cross - axis.across) + load(cross - axis.across + axis.along), zeros());
  const Floats from_left = hn::Min(load(cross) + load(cross + axis.along), zeros());
  const Floats gain_behind = u - load(axis.velocity + at - axis.along);
  const Floats gain_ahead = load(axis.velocity + at + axis.along) - u;
  const Floats twice_depth = hn::Max(here.depth + next.depth, splat(scheme::dry_depth));
  const Floats squeezed_behind =
      hn::IfThenElseZero(gain_behind > zeros(), hn::NegMulAdd(splat(0.5F), gain_behind, u) * twice_depth);
  const Floats squeezed_ahead =
      hn::IfThenElseZero(gain_ahead > zeros(), hn::MulAdd(splat(0.5F), gain_ahead, u) * twice_depth);
  const Floats lean =
      hn::MulSub(hn::Abs(ahead), hn::Max(gain_ahead, zeros()), hn::Abs(behind) * hn::Max(gain_behind, zeros()));
  Floats advection =
      hn::MulAdd(hn::Max(hn::Max(behind, squeezed_behind), zeros()), gain_behind, lean * splat(scheme::downwind_share));
  advection = hn::MulAdd(hn::Min(hn::Min(ahead, squeezed_ahead), zeros()), gain_ahead, advection);
  advection = hn::MulAdd(from_right, u - load(axis.velocity + at - axis.across), advection);
  advection = hn::MulAdd(from_left, load(axis.velocity + at + axis.across) - u, advection);

  const Floats bed_step = next.bed - here.bed;
  const Floats steepest = constants.steepest_drop + twice_depth;
  const Floats rise = hn::Min(hn::Max(bed_step + (next.pressure - here.pressure), hn::Neg(steepest)), steepest);

  const float* sideways = axis.cross_velocity + at;
  const Floats v = splat(0.25F) * ((load(sideways) + load(sideways + axis.along)) +
                                   (load(sideways - axis.across) + load(sideways - axis.across + axis.along)));
  const Floats root = inverse_cube_root(twice_depth * splat(0.5F));
  const Floats resistance = (here.roughness + next.roughness) * (root * root);
  const Floats k = (constants.friction * hn::Sqrt(hn::MulAdd(u, u, v * v))) * (resistance * resistance);

  const Floats pushed = hn::NegMulAdd(constants.step_over_cell * splat(gravity), rise, hn::MulAdd(k, u, u));
  Floats velocity = hn::NegMulAdd(constants.step_over_cell, advection, pushed * twice_depth) /
                    hn::MulAdd(k + k, twice_depth, twice_depth);
  velocity = hn::Min(hn::Max(velocity, hn::Neg(constants.top_speed)), constants.top_speed);

  const Truths is_forward = velocity > zeros();
  const Floats upwind = hn::IfThenElse(is_forward, here.depth, next.depth);
  const Floats over_sill = hn::Min(upwind - hn::Max(hn::IfThenElse(is_forward, bed_step, hn::Neg(bed_step)), zeros()),
                                   hn::Max(twice_depth * splat(0.5F), upwind * splat(scheme::least_depth_share)));
  // The lower bound on speed keeps dying currents from becoming denormal numbers, which are slow.
  const Truths flowing = hn::And(hn::And(over_sill > splat(scheme::dry_depth), hn::Abs(velocity) > splat(1e-12F)),
                                 hn::Max(here.bed, next.bed) < splat(wall_bed));
  velocity = hn::IfThenElseZero(flowing, velocity);
  return {velocity, hn::IfThenElseZero(flowing, velocity * over_sill)};
}

HWY_INLINE void follow(float* mean, Floats value, Floats weight) { store(blend(load(mean), value, weight), mean); }

float step_rows_kernel(const Step& step, int first, int last) {
  const Problem& problem = *step.problem;
  const std::ptrdiff_t stride = problem.bed.stride();
  const float* bed = problem.bed.row(0);
  const float* roughness = problem.roughness.row(0);
  const float* depth = step.before->flow.depth.row(0);
  const float* east = step.before->flow.east.row(0);
  const float* north = step.before->flow.north.row(0);
  const float* u = step.before->east_velocity.row(0);
  const float* v = step.before->north_velocity.row(0);
  float* new_depth = step.after->flow.depth.row(0);
  float* new_east = step.after->flow.east.row(0);
  float* new_north = step.after->flow.north.row(0);
  float* new_u = step.after->east_velocity.row(0);
  float* new_v = step.after->north_velocity.row(0);
  const Axis eastward{u, east, v, north, 1, stride};
  const Axis northward{v, north, u, east, stride, 1};
  const Constants constants{splat(step.step_over_cell), splat(step.step_over_cell * problem.cell_size() * gravity / 4),
                            splat(scheme::steepest_slope * problem.cell_size()), splat(1 / step.step_over_cell)};

  const auto column = [&](std::ptrdiff_t at) {
    const Floats before = load(depth + at);
    const Floats outflow = (load(east + at) - load(east + at - 1)) + (load(north + at) - load(north + at - stride));
    const Floats after = hn::Max(hn::NegMulAdd(constants.step_over_cell, outflow, before), zeros());
    return Column{load(bed + at), after, hn::MulAdd(after - before, splat(scheme::wave_damping), after),
                  load(roughness + at)};
  };

  Floats fastest = zeros();
  const Floats lane = counting_from(0);
  // Steps one vector of cells, and returns the lanes in which there is, or just was, water to move.
  const auto step_vector = [&](std::ptrdiff_t at) {
    const Column here = column(at);
    const Face to_east = step_face(eastward, at, here, column(at + 1), constants);
    const Face to_north = step_face(northward, at, here, column(at + stride), constants);
    const Floats h = hn::IfThenElseZero(here.bed < splat(wall_bed), here.depth);
    store(h, new_depth + at);
    store(to_east.velocity, new_u + at);
    store(to_east.discharge, new_east + at);
    store(to_north.velocity, new_v + at);
    store(to_north.discharge, new_north + at);
    if (step.mean != nullptr) {
      const Floats weight = splat(step.mean_weight);
      follow(step.mean->depth.row(0) + at, load(depth + at), weight);
      follow(step.mean->east.row(0) + at, load(east + at), weight);
      follow(step.mean->north.row(0) + at, load(north + at), weight);
    }
    const Floats drift = hn::Abs(to_east.velocity) + hn::Abs(to_north.velocity);
    fastest = hn::Max(fastest, drift + hn::Sqrt(hn::MulAdd(drift, drift, h * splat(scheme::wave_stiffness))));
    const Floats was_moving = hn::Abs(load(east + at)) + hn::Abs(load(north + at)) + hn::Abs(h - load(depth + at));
    return hn::Or(h > splat(scheme::dry_depth), drift + was_moving > zeros());
  };

  const int chunks = divide_up(problem.place.width, chunk_width);
  const int words = step.live_before->width();
  for (int y = first; y < last; ++y) {
    ChunkWord* live = step.live_after->row(y);
    std::fill_n(live, words, 0);
    for (int word = 0; word < words; ++word) {
      ChunkWord wanted =
          (*step.live_before)(word, y - 1) | (*step.live_before)(word, y) | (*step.live_before)(word, y + 1);
      for (; wanted != 0; wanted &= wanted - 1) {
        const int chunk = word * chunks_per_word + std::countr_zero(wanted);
        for (int offset = 0; offset < chunk_width; offset += lanes) {
          const Truths moving = step_vector(y * stride + std::ptrdiff_t{chunk} * chunk_width + offset);
          if (!any(moving)) continue;
          mark_chunk(live, chunk);
          if (offset == 0 && chunk > 0 && any(hn::And(moving, lane == zeros()))) mark_chunk(live, chunk - 1);
          if (offset + lanes == chunk_width && chunk + 1 < chunks && any(hn::And(moving, lane == splat(lanes - 1)))) {
            mark_chunk(live, chunk + 1);
          }
        }
      }
    }
  }
  return 0.5F * largest(fastest);
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(step_rows_kernel);

float river::step_rows(const Step& step, int first, int last) {
  return HWY_DYNAMIC_DISPATCH(step_rows_kernel)(step, first, last);
}
}  // namespace riffle
#endif
