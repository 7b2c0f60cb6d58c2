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

/// The arrays of one direction's faces, named for a face whose normal is `along`.
struct Axis {
  const float* velocity;
  const float* discharge;
  const float* cross_velocity;
  const float* cross_discharge;
  float* new_velocity;
  float* new_discharge;
  std::ptrdiff_t along;
  std::ptrdiff_t across;
};

/// A step is a long chain of dependent operations. Each link is a short loop over a batch of vectors, so that the
/// processor works on several vectors at once.
class Batch {
 public:
  explicit Batch(const Step& step)
      : step_(step),
        stride_(step.problem->bed.stride()),
        bed_(step.problem->bed.row(0)),
        depth_(step.before->flow.depth.row(0)),
        east_(step.before->flow.east.row(0)),
        north_(step.before->flow.north.row(0)) {}

  HWY_INLINE void add(int x, int y) {
    cells_[count_] = {x, y};
    at_[count_] = y * stride_ + x;
    if (++count_ == capacity) flush();
  }

  void flush() {
    const float* u = step_.before->east_velocity.row(0);
    const float* v = step_.before->north_velocity.row(0);
    State& after = *step_.after;
    drain();
    for (const Axis& axis :
         {Axis{u, east_, v, north_, after.east_velocity.row(0), after.flow.east.row(0), 1, stride_},
          Axis{v, north_, u, east_, after.north_velocity.row(0), after.flow.north.row(0), stride_, 1}}) {
      const Scratch& next_depth = axis.along == 1 ? east_depth_ : north_depth_;
      resist(axis, next_depth);
      accelerate(axis, next_depth);
      carry(axis, next_depth);
    }
    if (step_.mean != nullptr) average();
    finish();
    count_ = 0;
  }

  [[nodiscard]] float signal_speed() const { return 0.5F * largest(fastest_); }

 private:
  static constexpr int capacity = 16;
  using Scratch = Floats[capacity];

  /// Continuity, for each cell and its east and north neighbours.
  HWY_INLINE void drain() {
    const Floats step_over_cell = splat(step_.step_over_cell);
    const auto drained = [&](std::ptrdiff_t at) {
      const Floats outflow =
          (load(east_ + at) - load(east_ + at - 1)) + (load(north_ + at) - load(north_ + at - stride_));
      return hn::Max(hn::NegMulAdd(step_over_cell, outflow, load(depth_ + at)), zeros());
    };
    for (int item = 0; item < count_; ++item) {
      own_depth_[item] = drained(at_[item]);
      east_depth_[item] = drained(at_[item] + 1);
      north_depth_[item] = drained(at_[item] + stride_);
    }
  }

  [[nodiscard]] HWY_INLINE Floats twice_depth(int item, const Scratch& next_depth) const {
    return hn::Max(own_depth_[item] + next_depth[item], splat(scheme::dry_depth));
  }

  HWY_INLINE void resist(const Axis& axis, const Scratch& next_depth) {
    for (int item = 0; item < count_; ++item)
      friction_[item] = inverse_cube_root(twice_depth(item, next_depth) * splat(0.5F));
    // The quarter averages two roughnesses.
    const Floats scale = splat(step_.step_over_cell * step_.problem->cell_size() * gravity / 4);
    for (int item = 0; item < count_; ++item) {
      const float* roughness = step_.problem->roughness.row(0) + at_[item];
      const float* sideways = axis.cross_velocity + at_[item];
      const Floats u = load(axis.velocity + at_[item]);
      const Floats v = splat(0.25F) * ((load(sideways) + load(sideways + axis.along)) +
                                       (load(sideways - axis.across) + load(sideways - axis.across + axis.along)));
      const Floats resistance = (load(roughness) + load(roughness + axis.along)) * (friction_[item] * friction_[item]);
      friction_[item] = (scale * (resistance * resistance)) * hn::Sqrt(hn::MulAdd(u, u, v * v));
    }
  }

  /// Twice the momentum that leaves a face's control volume, relative to the face's own velocity.
  static HWY_INLINE Floats advection(const Axis& axis, std::ptrdiff_t at, Floats twice_depth) {
    const float* velocity = axis.velocity + at;
    const Floats u = load(velocity);
    const Floats behind = load(axis.discharge + at) + load(axis.discharge + at - axis.along);
    const Floats ahead = load(axis.discharge + at) + load(axis.discharge + at + axis.along);
    const Floats gain_behind = u - load(velocity - axis.along);
    const Floats gain_ahead = load(velocity + axis.along) - u;
    const Floats squeezed_behind =
        hn::IfThenElseZero(gain_behind > zeros(), hn::NegMulAdd(splat(0.5F), gain_behind, u) * twice_depth);
    const Floats squeezed_ahead =
        hn::IfThenElseZero(gain_ahead > zeros(), hn::MulAdd(splat(0.5F), gain_ahead, u) * twice_depth);
    const Floats lean =
        hn::MulSub(hn::Abs(ahead), hn::Max(gain_ahead, zeros()), hn::Abs(behind) * hn::Max(gain_behind, zeros()));
    const float* cross = axis.cross_discharge + at;
    const Floats from_right = hn::Max(load(cross - axis.across) + load(cross - axis.across + axis.along), zeros());
    const Floats from_left = hn::Min(load(cross) + load(cross + axis.along), zeros());
    Floats sum =
        hn::MulAdd(from_right, u - load(velocity - axis.across), from_left * (load(velocity + axis.across) - u));
    sum = hn::MulAdd(lean, splat(scheme::downwind_share), sum);
    sum = hn::MulAdd(hn::Max(hn::Max(behind, zeros()), squeezed_behind), gain_behind, sum);
    return hn::MulAdd(hn::Min(hn::Min(ahead, zeros()), squeezed_ahead), gain_ahead, sum);
  }

  HWY_INLINE void accelerate(const Axis& axis, const Scratch& next_depth) {
    for (int item = 0; item < count_; ++item)
      velocity_[item] = advection(axis, at_[item], twice_depth(item, next_depth));
    const Floats step_over_cell = splat(step_.step_over_cell);
    const Floats steepest_drop = splat(scheme::steepest_slope * step_.problem->cell_size());
    for (int item = 0; item < count_; ++item) {
      const std::ptrdiff_t at = at_[item];
      const Floats depths = twice_depth(item, next_depth);
      const Floats deepening = next_depth[item] - own_depth_[item];
      const Floats damped = hn::MulAdd(deepening - (load(depth_ + at + axis.along) - load(depth_ + at)),
                                       splat(scheme::wave_damping), deepening);
      const Floats steepest = steepest_drop + depths;
      const Floats rise =
          hn::Min(hn::Max((load(bed_ + at + axis.along) - load(bed_ + at)) + damped, hn::Neg(steepest)), steepest);
      const Floats u = load(axis.velocity + at);
      const Floats k = friction_[item];
      const Floats pushed = hn::NegMulAdd(step_over_cell * splat(gravity), rise, hn::MulAdd(k, u, u));
      velocity_[item] =
          hn::NegMulAdd(step_over_cell, velocity_[item], pushed * depths) / hn::MulAdd(k + k, depths, depths);
    }
  }

  HWY_INLINE void carry(const Axis& axis, const Scratch& next_depth) {
    const float top_speed = 1 / step_.step_over_cell;
    for (int item = 0; item < count_; ++item) {
      const std::ptrdiff_t at = at_[item];
      const Floats bed = load(bed_ + at);
      const Floats next_bed = load(bed_ + at + axis.along);
      const Floats velocity = clamp(velocity_[item], -top_speed, top_speed);
      const Truths is_forward = velocity_[item] > zeros();
      const Floats upwind = hn::IfThenElse(is_forward, own_depth_[item], next_depth[item]);
      const Floats sill = hn::Max(bed, next_bed);
      const Floats carried = hn::Min(
          upwind - (sill - hn::IfThenElse(is_forward, bed, next_bed)),
          hn::Max((own_depth_[item] + next_depth[item]) * splat(0.5F), upwind * splat(scheme::least_depth_share)));
      // The lower bound on speed keeps dying currents from becoming denormal numbers, which are slow.
      const Truths flowing = hn::And(hn::And(carried > splat(scheme::dry_depth), hn::Abs(velocity) > splat(1e-12F)),
                                     sill < splat(wall_bed));
      store(hn::IfThenElseZero(flowing, velocity), axis.new_velocity + at);
      store(hn::IfThenElseZero(flowing, velocity * carried), axis.new_discharge + at);
    }
  }

  HWY_INLINE void average() const {
    const Floats weight = splat(step_.mean_weight);
    for (Plane Flow::*const part : {&Flow::depth, &Flow::east, &Flow::north}) {
      float* mean = (step_.mean->*part).row(0);
      const float* now = (step_.before->flow.*part).row(0);
      for (int item = 0; item < count_; ++item)
        store(blend(load(mean + at_[item]), load(now + at_[item]), weight), mean + at_[item]);
    }
  }

  /// Stores the depth, and keeps awake each chunk in which there is, or just was, water to move, and any beside it.
  HWY_INLINE void finish() {
    const int last_chunk = (step_.problem->place.width - 1) / chunk_width;
    for (int item = 0; item < count_; ++item) {
      const std::ptrdiff_t at = at_[item];
      const Floats depth = hn::IfThenElseZero(load(bed_ + at) < splat(wall_bed), own_depth_[item]);
      store(depth, step_.after->flow.depth.row(0) + at);
      const Floats drift = hn::Abs(load(step_.after->east_velocity.row(0) + at)) +
                           hn::Abs(load(step_.after->north_velocity.row(0) + at));
      fastest_ = hn::Max(fastest_, drift + hn::Sqrt(hn::MulAdd(drift, drift, depth * splat(scheme::wave_stiffness))));
      const Floats was_moving =
          hn::Abs(load(east_ + at)) + hn::Abs(load(north_ + at)) + hn::Abs(depth - load(depth_ + at));
      std::array<std::uint8_t, 8> bytes{};
      hn::StoreMaskBits(FloatTag(), hn::Or(depth > splat(scheme::dry_depth), drift + was_moving > zeros()),
                        bytes.data());
      const unsigned moving = bytes[0] | (unsigned{bytes[1]} << 8U);
      const auto [x, y] = cells_[item];
      ChunkWord* live = step_.live_after->row(y);
      mark_chunk(live, x / chunk_width, moving != 0);
      mark_chunk(live, std::max(x - 1, 0) / chunk_width, moving % 2 != 0);
      mark_chunk(live, std::min((x + lanes) / chunk_width, last_chunk), (moving >> (lanes - 1)) != 0);
    }
  }

  Scratch own_depth_;
  Scratch east_depth_;
  Scratch north_depth_;
  Scratch friction_;
  Scratch velocity_;
  Floats fastest_ = zeros();
  const Step& step_;
  const std::ptrdiff_t stride_;
  const float* const bed_;
  const float* const depth_;
  const float* const east_;
  const float* const north_;
  std::array<Cell, capacity> cells_;
  std::array<std::ptrdiff_t, capacity> at_;
  int count_ = 0;
};

float step_rows_kernel(const Step& step, int first, int last) {
  Batch batch(step);
  const Grid<ChunkWord>& live = *step.live_before;
  for (int y = first; y < last; ++y) {
    for (int word = 0; word < live.width(); ++word) (*step.live_after)(word, y) = 0;
    for (int word = 0; word < live.width(); ++word) {
      for (ChunkWord wanted = live(word, y - 1) | live(word, y) | live(word, y + 1); wanted != 0;
           wanted &= wanted - 1) {
        const int x = (word * chunks_per_word + std::countr_zero(wanted)) * chunk_width;
        for (int offset = 0; offset < chunk_width; offset += lanes) batch.add(x + offset, y);
      }
    }
  }
  batch.flush();
  return batch.signal_speed();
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
