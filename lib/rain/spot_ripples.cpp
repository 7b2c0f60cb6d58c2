// A spot at progress p = frac(start + time) has its front at p of its radius, and one and a half waves behind it:
//   tilt = 0.35 · direction · closeness · sat(0.2 + 0.8·weight − p) · sin(π · clamp(9(p − 1 + closeness), 0, 3))
#include "rain/spot_ripples.hpp"

#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rain/spot_ripples.cpp"
#include <hwy/foreach_target.h>

#include "rain/simd_vector.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

using rain::ripple_layers;

/// In tiles. They are rounded to whole texels, so a layer is as sharp as the map. Adding 7/16 rounds where no size
/// ties.
constexpr std::array<std::array<float, 2>, ripple_layers> shifts{
    {{0.25F, 0}, {-0.55F, 0.3F}, {0.6F, 0.85F}, {0.5F, -0.75F}}};

/// sin(πx) for x from 0 to 3, within 4e-6: folded to ±½, then a Taylor series.
HWY_INLINE Floats half_waves(Floats x) {
  const Floats folded = hn::Min(hn::Min(x, hn::Max(splat(1) - x, x - splat(2))), splat(3) - x);
  const Floats angle = folded * splat(std::numbers::pi_v<float>);
  return angle * polynomial(angle * angle, std::array{1.0F, -1.0F / 6, 1.0F / 120, -1.0F / 5040, 1.0F / 362880});
}

template <int channel>
HWY_INLINE Floats unpack(Ints texel) {
  return to_floats(hn::And(hn::ShiftRight<8 * channel>(texel), splat_int(255))) * splat(1.0F / 255);
}

void ripple_row(const Grid<int>& texels, const std::array<float, ripple_layers>& times, float intensity, float strength,
                int y, Image& normal) {
  const int size = texels.height();
  std::array<const int*, ripple_layers> rows{};
  for (int layer = 0; layer < ripple_layers; ++layer) {
    const auto shift = [&](int axis) { return floor_to_int(shifts[layer][axis] * static_cast<float>(size) + 0.4375F); };
    rows[layer] = texels.row(wrap(y + shift(1), size)) + wrap(shift(0), size);
  }
  for (int x = 0; x < size; x += lanes) {
    Floats east = zeros();
    Floats north = zeros();
    for (int layer = 0; layer < ripple_layers; ++layer) {
      const float weight = saturate(4 * intensity - static_cast<float>(layer));
      if (weight == 0) break;
      const Ints texel = hn::LoadU(IntTag(), rows[layer] + x);
      const Floats closeness = unpack<0>(texel);
      const Floats progress = wrap_unit(unpack<3>(texel) + splat(times[layer]));
      const Floats life = hn::Max(splat(0.2F + 0.8F * weight) - progress, zeros());
      const Floats wave = half_waves(clamp((progress - splat(1) + closeness) * splat(9), 0, 3));
      const Floats tilt = splat(0.35F * weight * strength) * closeness * life * wave;
      east = hn::MulAdd(hn::MulAdd(unpack<1>(texel), splat(2), splat(-1)), tilt, east);
      north = hn::MulAdd(hn::MulAdd(unpack<2>(texel), splat(2), splat(-1)), tilt, north);
    }
    store_normal(east, north, x, y, normal);
  }
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(ripple_row);

namespace rain {
namespace {

constexpr double base_rate = 1.6;  // rings a second
constexpr std::array<double, ripple_layers> rates{1, 0.85, 0.93, 1.13};
constexpr std::array<double, ripple_layers> head_starts{0, 0.2, 0.45, 0.7};  // s

}  // namespace

double ripple_intensity(double rain_rate) {
  constexpr double downpour = 50;  // mm/h
  return std::min(1.0, std::log2(1 + 255 * rain_rate / downpour) / 8);
}

std::array<int, ripple_layers> ripple_cycles(double seconds) {
  std::array<int, ripple_layers> cycles{};
  for (int layer = 0; layer < ripple_layers; ++layer)
    cycles[layer] = std::max(1, static_cast<int>(std::lround(base_rate * rates[layer] * seconds)));
  return cycles;
}

std::array<float, ripple_layers> ripple_times(const Loop& loop, int frame) {
  const std::array<int, ripple_layers> cycles = ripple_cycles(loop.seconds);
  std::array<float, ripple_layers> times{};
  for (int layer = 0; layer < ripple_layers; ++layer) {
    const double through = static_cast<double>(cycles[layer] * frame % loop.frames) / loop.frames;
    times[layer] = static_cast<float>(fraction(through + base_rate * head_starts[layer]));
  }
  return times;
}

SpotRipples::SpotRipples(const Image& spots, float intensity, float strength)
    : intensity_(intensity), strength_(strength) {
  const int size = spots[0].width();
  texels_ = Grid<int>(2 * size + max_lanes, size);
  for_each_cell(size, size, [&](int x, int y) {
    std::uint32_t texel = 0;
    for (unsigned channel = 0; channel < 4; ++channel)
      texel |= static_cast<std::uint32_t>(std::lrint(spots[channel](x, y) * 255)) << (8 * channel);
    texels_(x, y) = texels_(x + size, y) = static_cast<int>(texel);
  });
}

Image SpotRipples::normal(const std::array<float, ripple_layers>& times) const {
  Image normal = make_image(texels_.height(), texels_.height(), 3);
  parallel_for(texels_.height(), [&](int y) {
    HWY_DYNAMIC_DISPATCH(ripple_row)(texels_, times, intensity_, strength_, y, normal);
  });
  return normal;
}

}  // namespace rain
}  // namespace riffle
#endif
