// Foam transport by doubling. Each cell holds the foam F gathered over the last t seconds of its streamline, and the
// offset D to where that stretch begins. Joining its stretch to the one that ends there doubles t:
//
//   F'(x) = F(x) + decay(t)·F(x + D(x)),   D'(x) = D(x) + D(x + D(x)).
//
// A streamline of n cells thus takes log₂ n passes, and streaks are not smeared by n interpolations.
#include "core/parallel.hpp"
#include "river/foam.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "river/foam_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

/// Channels 0 and 1 of `before` and `after` are D in cells, and 2 is F. With no `before`, it takes the first step.
void carry_row(const river::FoamTransport& transport, const Image* before, float decay, int y, Image& after) {
  const river::Water& water = *transport.water;
  for (int x = 0; x < water.place.width; x += lanes) {
    const Truths wet = load(water.depth.row(y) + x) > zeros();
    if (!any(wet)) continue;
    const auto here = [&](const Plane& plane) { return load(plane.row(y) + x); };
    const auto put = [&](int channel, Floats value) {
      store(hn::IfThenElseZero(wet, value), after[channel].row(y) + x);
    };
    const auto taps_at = [&](Floats east, Floats north) {
      return Taps::clamped(water.depth, counting_from(x), splat(static_cast<float>(y)), east, north);
    };
    if (before == nullptr) {
      const Floats back = splat(-transport.seconds / static_cast<float>(water.place.cell_size));
      const Taps middle = taps_at(here(water.flow[0]) * back * splat(0.5F), here(water.flow[1]) * back * splat(0.5F));
      put(0, middle(water.flow[0]) * back);
      put(1, middle(water.flow[1]) * back);
      put(2, middle(*transport.births) * splat(transport.seconds));
    } else {
      const Taps start = taps_at(here((*before)[0]), here((*before)[1]));
      put(0, here((*before)[0]) + start((*before)[0]));
      put(1, here((*before)[1]) + start((*before)[1]));
      put(2, hn::MulAdd(start((*before)[2]), splat(decay), here((*before)[2])));
    }
  }
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(carry_row);

Plane river::carry_foam(const FoamTransport& transport) {
  const Placement& place = transport.water->place;
  Image state = make_image(place.width, place.height, 3);
  Image next = make_image(place.width, place.height, 3);
  parallel_for(place.height, [&](int y) { HWY_DYNAMIC_DISPATCH(carry_row)(transport, nullptr, 0, y, state); });
  float decay = transport.decay;
  for (int pass = 0; pass < transport.doublings; ++pass, decay *= decay) {
    parallel_for(place.height, [&](int y) { HWY_DYNAMIC_DISPATCH(carry_row)(transport, &state, decay, y, next); });
    std::swap(state, next);
  }
  return std::move(state[2]);
}
}  // namespace riffle
#endif
