#include "waves/advection.hpp"

#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "waves/advection.cpp"
#include <hwy/foreach_target.h>

#include "waves/advection_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

using namespace waves;

void advect_row(const AdvectionPoints& points, std::span<const AdvectedLayer> layers, int y, Image& sum) {
  const std::size_t channels = sum.size();
  for (Plane& plane : sum) std::fill_n(plane.row(y), plane.width(), 0.0F);
  for (int x = 0; x < sum[0].width(); x += lanes) {
    const auto here = [&](const Plane& plane) { return load(plane.row(y) + x); };
    for (const AdvectedLayer& layer : layers) {
      const Floats weight = here(*layer.weight) * splat(layer.gain);
      if (!any(weight != zeros())) continue;
      const Floats cell = splat(points.cell_size);
      const bool is_grid = points.position == nullptr;
      const FlowPoints carried{is_grid ? (counting_from(x) + splat(0.5F)) * cell : here((*points.position)[0]),
                               is_grid ? splat(static_cast<float>(y) + 0.5F) * cell : here((*points.position)[1]),
                               here((*points.flow)[0]), here((*points.flow)[1]), here((*points.modulation)[1])};
      for_each_phase(layer, carried, weight, [&](const Taps& taps, Floats share) {
        for (std::size_t channel = 0; channel < channels; ++channel) {
          const Floats scale = channel + 1 < channels ? share * here((*points.modulation)[0]) : share;
          store(hn::MulAdd(taps((*layer.tile)[channel]), scale, here(sum[channel])), sum[channel].row(y) + x);
        }
      });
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
  Image sum = image_to_fill(shape.width(), shape.height(), layers.front().tile->size());
  parallel_for(shape.height(), [&](int y) { HWY_DYNAMIC_DISPATCH(advect_row)(points, layers, y, sum); });
  return sum;
}
}  // namespace riffle
#endif
