#include "formats/texture.hpp"

#include "formats/file.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/texture.cpp"
#include <hwy/foreach_target.h>

#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

template <class Lane>
HWY_INLINE auto narrow(Floats value) {
  const hn::Rebind<Lane, FloatTag> tag;
  if constexpr (std::is_same_v<Lane, float>) {
    return value;
  } else if constexpr (std::is_integral_v<Lane>) {
    return hn::DemoteTo(tag, hn::NearestInt(clamp(value, 0, 65535)));
  } else {
    return hn::DemoteTo(tag, value);
  }
}

template <class Lane>
bool pack(const float* values, int count, float gain, float bias, char* to) {
  const hn::Rebind<Lane, FloatTag> tag;
  const Floats limit = splat(std::is_same_v<Lane, hwy::float16_t> ? 65504.0F : 3e38F);
  Truths fine = hn::FirstN(FloatTag(), lanes);
  for (int x = 0; x < count; x += lanes) {
    // Adding the bias also turns −0 into 0.
    const Floats value = hn::MulAdd(load(values + x), splat(gain), splat(bias));
    std::array<Lane, max_lanes> packed;
    hn::StoreU(narrow<Lane>(value), tag, packed.data());
    if (x + lanes <= count) {
      fine = hn::And(fine, hn::Abs(value) <= limit);
      std::memcpy(to + x * sizeof(Lane), packed.data(), lanes * sizeof(Lane));
    } else {
      fine = hn::And(fine, hn::Or(hn::Abs(value) <= limit, hn::Not(hn::FirstN(FloatTag(), count - x))));
      std::memcpy(to + x * sizeof(Lane), packed.data(), (count - x) * sizeof(Lane));
    }
  }
  return hn::AllTrue(FloatTag(), fine);
}

/// Calls `take(x, values, how many)` along a row of samples.
template <class Lane, class Take>
HWY_INLINE void widen(const char* from, int count, float gain, float bias, const Take& take) {
  const auto step = [&](int x, int run) HWY_ATTR {
    std::array<Lane, max_lanes> packed{};
    std::memcpy(packed.data(), from + x * sizeof(Lane), run * sizeof(Lane));
    const auto stored = hn::LoadU(hn::Rebind<Lane, FloatTag>(), packed.data());
    Floats value;
    if constexpr (std::is_same_v<Lane, float>) {
      value = stored;
    } else if constexpr (std::is_integral_v<Lane>) {
      value = to_floats(hn::PromoteTo(IntTag(), stored));
    } else {
      value = hn::PromoteTo(FloatTag(), stored);
    }
    take(x, value * splat(gain) + splat(bias), run);
  };
  int x = 0;
  for (; x + lanes <= count; x += lanes) step(x, lanes);
  if (x < count) step(x, count - x);
}

template <class Lane>
HWY_FLATTEN void unpack(const char* from, int count, float gain, float bias, float* to) {
  widen<Lane>(from, count, gain, bias, [&](int x, Floats value, int run) HWY_ATTR {
    std::array<float, max_lanes> values;
    store(value, values.data());
    std::memcpy(to + x, values.data(), run * sizeof(float));
  });
}

template <class Lane>
HWY_FLATTEN float measure(const char* from, int count, float gain, float bias, const float* values) {
  Floats most = zeros();
  widen<Lane>(from, count, gain, bias, [&](int x, Floats value, int run) HWY_ATTR {
    most = hn::Max(most, hn::IfThenElseZero(hn::FirstN(FloatTag(), run), hn::Abs(value - load(values + x))));
  });
  return largest(most);
}

/// Calls `work` with a value of the lane type that holds `sample`.
template <class Work>
auto with_lane(Sample sample, const Work& work) {
  if (sample == Sample::uint8) return work(std::uint8_t{});
  if (sample == Sample::uint16) return work(std::uint16_t{});
  if (sample == Sample::half) return work(hwy::float16_t{});
  return work(float{});
}

bool pack_kernel(const float* values, int count, float gain, float bias, Sample sample, char* to) {
  return with_lane(sample, [&](auto lane) { return pack<decltype(lane)>(values, count, gain, bias, to); });
}

void unpack_kernel(const char* from, int count, float gain, float bias, Sample sample, float* to) {
  with_lane(sample, [&](auto lane) { unpack<decltype(lane)>(from, count, gain, bias, to); });
}

float error_kernel(const char* from, int count, float gain, float bias, Sample sample, const float* values) {
  return with_lane(sample, [&](auto lane) { return measure<decltype(lane)>(from, count, gain, bias, values); });
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(pack_kernel);
HWY_EXPORT(unpack_kernel);
HWY_EXPORT(error_kernel);

bool pack_samples(const float* values, int count, float gain, float bias, Sample sample, char* to) {
  return HWY_DYNAMIC_DISPATCH(pack_kernel)(values, count, gain, bias, sample, to);
}

void unpack_samples(const char* from, int count, float gain, float bias, Sample sample, float* to) {
  HWY_DYNAMIC_DISPATCH(unpack_kernel)(from, count, gain, bias, sample, to);
}

float largest_error(const char* from, int count, float gain, float bias, Sample sample, const float* values) {
  return HWY_DYNAMIC_DISPATCH(error_kernel)(from, count, gain, bias, sample, values);
}

std::string hash_of(const Texture& texture) {
  return hash_of(texture.bytes(),
                 texture.row_bytes() * 16 + texture.channels() * 4UL + static_cast<int>(texture.sample()));
}
}  // namespace riffle
#endif
