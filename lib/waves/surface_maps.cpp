#include "waves/surface_maps.hpp"

#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "waves/surface_maps.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

void whitecap_row(const waves::WhitecapStep& step, const Plane& strain, const Plane& before, int y, Image& after) {
  for (int x = 0; x < strain.width(); x += lanes) {
    const Floats breaking = clamp((load(strain.row(y) + x) - splat(step.threshold)) * splat(1 / step.ramp), 0, 1);
    Floats gathered = hn::MulAdd(load(before.row(y) + x), splat(step.decay), breaking * splat(step.gain));
    // A trace would decay into denormal numbers, and only costs bytes.
    gathered = hn::IfThenElseZero(gathered > splat(1e-5F), gathered);
    store(gathered, after[0].row(y) + x);
    store(splat(1) - hn::Exp(FloatTag(), hn::Neg(hn::Min(gathered, splat(20)))), after[1].row(y) + x);
  }
}

/// By Snell's law the ray (0, 0, −1) becomes (0, 0, −η) + bend·normal, with bend = η·cos i − cos t.
void refract_row(const Image& normal, float depth, int y, Image& offset) {
  const Floats ratio = splat(1 / waves::water_index);
  for (int x = 0; x < normal[0].width(); x += lanes) {
    const Floats cosine = hn::Max(load(normal[2].row(y) + x), zeros());
    const Floats bend = hn::MulSub(
        ratio, cosine, hn::Sqrt(hn::NegMulAdd(ratio * ratio, hn::NegMulAdd(cosine, cosine, splat(1)), splat(1))));
    const Floats scale = splat(depth) * bend / hn::NegMulAdd(bend, cosine, ratio);
    for (int channel = 0; channel < 2; ++channel)
      store(load(normal[channel].row(y) + x) * scale, offset[channel].row(y) + x);
  }
}

void add_row(const Image& part, float sign, int y, Image& sum) {
  for (std::size_t channel = 0; channel < sum.size(); ++channel) {
    float* row = sum[channel].row(y);
    for (int x = 0; x < sum[0].width(); x += lanes)
      store(hn::MulAdd(load(part[channel].row(y) + x), splat(sign), load(row + x)), row + x);
  }
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(whitecap_row);
HWY_EXPORT(refract_row);
HWY_EXPORT(add_row);

namespace waves {

void WhitecapSettings::describe(Fields& fields) {
  fields.add("threshold", threshold, "The strain above which crests foam.").within(0, 2);
  fields.add("amount", amount, "Scales how fast foam builds.").within(0, 100);
  fields.add("lifetime", lifetime, "The time in which foam falls to 37%.").unit("s").within(0.05, 600);
}

WhitecapStep::WhitecapStep(const WhitecapSettings& settings, double seconds)
    : threshold(static_cast<float>(settings.threshold)),
      ramp(0.2F),
      decay(static_cast<float>(std::exp(-seconds / settings.lifetime))) {
  constexpr double births_per_second = 7;  // under a crest that is fully breaking
  gain = static_cast<float>(births_per_second * settings.amount * settings.lifetime *
                            -std::expm1(-seconds / settings.lifetime));
}

Image step_whitecaps(const WhitecapStep& step, const Plane& strain, const Plane& gathered) {
  Image after = make_image(strain.width(), strain.height(), 2);
  parallel_for(strain.height(), [&](int y) { HWY_DYNAMIC_DISPATCH(whitecap_row)(step, strain, gathered, y, after); });
  return after;
}

Image refract(const Image& normal, float depth) {
  Image offset = make_image(normal[0].width(), normal[0].height(), 2);
  parallel_for(offset[0].height(), [&](int y) { HWY_DYNAMIC_DISPATCH(refract_row)(normal, depth, y, offset); });
  return offset;
}

Image difference(const Image& to, const Image& from) {
  Image change = clone(to);
  parallel_for(change[0].height(), [&](int y) { HWY_DYNAMIC_DISPATCH(add_row)(from, -1, y, change); });
  return change;
}

void accumulate(Image& sum, Image part) {
  if (sum.empty()) {
    sum = std::move(part);
  } else {
    parallel_for(sum[0].height(), [&](int y) { HWY_DYNAMIC_DISPATCH(add_row)(part, 1, y, sum); });
  }
}

}  // namespace waves
}  // namespace riffle
#endif
