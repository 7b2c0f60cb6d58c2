#include "river/noise_kernel.hpp"

#include "core/noise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "river/noise_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

/// The compiler turns this loop into each target's vectors.
HWY_FLATTEN void add_octave(Random random, std::span<const float> xs, float y, float size, float frequency,
                            float* HWY_RESTRICT sums) {
  for (std::size_t at = 0; at < xs.size(); ++at)
    sums[at] += 1 / frequency * noise(random, xs[at] / size * frequency, y / size * frequency);
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(add_octave);

std::vector<float> river::noise_along(Random random, std::span<const float> xs, float y, float size, int octaves) {
  std::vector<float> sums(xs.size());
  for (int octave = 0; octave < octaves; ++octave)
    HWY_DYNAMIC_DISPATCH(add_octave)(random.stream(octave), xs, y, size, static_cast<float>(1 << octave), sums.data());
  return sums;
}

}  // namespace riffle
#endif
