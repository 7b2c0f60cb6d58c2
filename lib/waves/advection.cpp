// Phase i has progress p = frac(cycle + noise + i/2) and weight w = 1 − |2p − 1|. It samples its tile at
// x − scroll·flow·period·(p − noise), and jumps back unseen at no weight. Noise lies around ½, so a phase is least
// distorted near full weight; and it cancels in p − noise, so the pattern moves at exactly the flow's speed. The second
// phase reads half a tile away, which makes the two independent; dividing by √(w₀² + w₁²) then keeps the contrast
// steady (Heitz and Neyret 2018).
#include "waves/advection.hpp"

#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "waves/advection.cpp"
#include <hwy/foreach_target.h>

#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

using namespace waves;

void advect_row(const AdvectionPoints& points, std::span<const AdvectedLayer> layers, int y, Image& sum) {
  const std::size_t channels = sum.size();
  for (int x = 0; x < sum[0].width(); x += lanes) {
    const auto here = [&](const Plane& plane) { return load(plane.row(y) + x); };
    for (const AdvectedLayer& layer : layers) {
      const Floats weight = here(*layer.weight) * splat(layer.gain);
      if (!any(weight != zeros())) continue;
      const Floats per_metre = splat(1 / layer.size);
      const Floats cell = splat(points.cell_size);
      const bool is_grid = points.position == nullptr;
      const Floats u = per_metre * (is_grid ? (counting_from(x) + splat(0.5F)) * cell : here((*points.position)[0]));
      const Floats v = per_metre * (is_grid ? splat(static_cast<float>(y) + 0.5F) * cell : here((*points.position)[1]));
      const auto add = [&](const Taps& taps, Floats share) {
        for (std::size_t channel = 0; channel < channels; ++channel) {
          const Floats scale = channel + 1 < channels ? share * here((*points.modulation)[0]) : share;
          store(hn::MulAdd(taps((*layer.tile)[channel]), scale, here(sum[channel])), sum[channel].row(y) + x);
        }
      };
      if (layer.scroll == 0) {
        add(Taps::tiling(layer.tile->front(), u, v), weight);
        continue;
      }
      const Floats progress = wrap_unit(splat(layer.cycle) + here((*points.modulation)[1]));
      const Floats second_weight = hn::Abs(hn::MulAdd(progress, splat(2), splat(-1)));
      const Floats first_weight = splat(1) - second_weight;
      const Floats share = weight / hn::Sqrt(hn::MulAdd(first_weight, first_weight, second_weight * second_weight));
      const auto phase = [&](Floats through, float shift) {
        const Floats back = (through - here((*points.modulation)[1])) * splat(layer.scroll * layer.period / layer.size);
        return Taps::tiling(layer.tile->front(), hn::NegMulAdd(here((*points.flow)[0]), back, u + splat(shift)),
                            hn::NegMulAdd(here((*points.flow)[1]), back, v + splat(shift)));
      };
      add(phase(progress, 0), share * first_weight);
      add(phase(wrap_unit(progress + splat(0.5F)), 0.5F), share * second_weight);
    }
  }
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(advect_row);

Image waves::advect(const AdvectionPoints& points, std::span<const AdvectedLayer> layers) {
  const Plane& shape = points.flow->front();
  Image sum = make_image(shape.width(), shape.height(), layers.front().tile->size());
  parallel_for(shape.height(), [&](int y) { HWY_DYNAMIC_DISPATCH(advect_row)(points, layers, y, sum); });
  return sum;
}
}  // namespace riffle
#endif
