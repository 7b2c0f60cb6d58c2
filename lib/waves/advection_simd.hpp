// The two phases of an advected layer, for bakes and run-time queries alike. Highway includes this once for each
// instruction set.
//
// Phase i has progress p = frac(cycle + noise + i/2) and weight w = 1 − |2p − 1|. It samples its tile at
// x − scroll·flow·period·(p − noise), and jumps back unseen at no weight. Noise lies around ½, so a phase is least
// distorted near full weight; and it cancels in p − noise, so the pattern moves at exactly the flow's speed. The second
// phase reads half a tile away, which makes the two independent; dividing by √(w₀² + w₁²) then keeps the contrast
// steady (Heitz and Neyret 2018).
#if defined(RIFFLE_WAVES_ADVECTION_SIMD_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef RIFFLE_WAVES_ADVECTION_SIMD_HPP
#undef RIFFLE_WAVES_ADVECTION_SIMD_HPP
#else
#define RIFFLE_WAVES_ADVECTION_SIMD_HPP
#endif

#include "core/simd.hpp"
#include "waves/advection.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {

struct FlowPoints {
  Floats east, north;  // of the tiles' corner, m
  Floats flow_east, flow_north;
  Floats noise;
};

/// Calls `add(taps, share)` for each phase.
template <class Add>
HWY_INLINE void for_each_phase(const waves::AdvectedLayer& layer, const FlowPoints& points, Floats weight,
                               const Add& add) {
  const Plane& tile = layer.tile->front();
  const Floats u = splat(1 / layer.size) * points.east;
  const Floats v = splat(1 / layer.size) * points.north;
  if (layer.scroll == 0) return add(Taps::tiling(tile, u, v), weight);
  const Floats progress = wrap_unit(splat(layer.cycle) + points.noise);
  const Floats second_weight = hn::Abs(hn::MulAdd(progress, splat(2), splat(-1)));
  const Floats first_weight = splat(1) - second_weight;
  const Floats share = weight / hn::Sqrt(hn::MulAdd(first_weight, first_weight, second_weight * second_weight));
  const auto phase = [&](Floats through, float shift) {
    const Floats back = (through - points.noise) * splat(layer.scroll * layer.period / layer.size);
    return Taps::tiling(tile, hn::NegMulAdd(points.flow_east, back, u + splat(shift)),
                        hn::NegMulAdd(points.flow_north, back, v + splat(shift)));
  };
  add(phase(progress, 0), share * first_weight);
  add(phase(wrap_unit(progress + splat(0.5F)), 0.5F), share * second_weight);
}

}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
