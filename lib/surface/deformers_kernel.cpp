#include "core/parallel.hpp"
#include "surface/deformers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "surface/deformers_kernel.cpp"
#include <hwy/foreach_target.h>

#include "surface/deformers_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

using namespace surface;

void add_effect(const LocalEffect& effect, OffsetBuffer& buffer) {
  const Vec2 centre = effect.centre - buffer.origin;
  const auto texel_at = [&](float metres, int count) {
    return static_cast<int>(std::clamp(metres / buffer.texel, 0.0F, static_cast<float>(count - 1)));
  };
  const float reach = effect.ring + effect.radius;
  const int first = texel_at(centre.x - reach, buffer.width) / lanes * lanes;
  const int last = texel_at(centre.x + reach, buffer.width);
  // A ridge that overlaps its own centre has no direction there.
  const Floats least_away = splat(std::max(std::min(effect.ring, effect.radius), 1e-6F));
  for (int y = texel_at(centre.y - reach, buffer.height); y <= texel_at(centre.y + reach, buffer.height); ++y) {
    const Floats north = splat((static_cast<float>(y) + 0.5F) * buffer.texel - centre.y);
    for (int x = first; x <= last; x += lanes) {
      const Floats east = (counting_from(x) + splat(0.5F)) * splat(buffer.texel) - splat(centre.x);
      const Floats away = planar_length(east, north);
      const Floats across = (away - splat(effect.ring)) * splat(1 / effect.radius);
      const Floats up = bump(across) * splat(effect.amplitude);
      const Floats outward = up * across * splat(-2 * effect.sharpness) / hn::Max(away, least_away);
      const auto add = [&](Plane& sum, Floats value) { store(load(sum.row(y) + x) + value, sum.row(y) + x); };
      add(buffer.sums[0], east * outward);
      add(buffer.sums[1], north * outward);
      add(buffer.sums[2], up);
    }
  }
}

/// Rounds to the nearest.
template <int first_bit, int bits>
Ints pack_small_float(Floats value) {
  constexpr float largest_value = 64512;
  constexpr int dropped = 28 - bits;
  const Ints wide = hn::BitCast(IntTag(), clamp(value, 0, largest_value) * splat(1 / small_float_scale));
  return hn::ShiftLeft<first_bit>(hn::ShiftRight<dropped>(wide + splat_int(1 << (dropped - 1))));
}

void draw_all(std::span<const LocalEffect> effects, OffsetBuffer& buffer) {
  for (Plane& sum : buffer.sums) {
    for (int y = 0; y < buffer.height; ++y) std::fill_n(sum.row(y), round_up(buffer.width, max_lanes), 0.0F);
  }
  for (const LocalEffect& effect : effects) add_effect(effect, buffer);

  Floats peaks = zeros();
  for (const Plane& sum : buffer.sums) {
    for (int y = 0; y < buffer.height; ++y) {
      for (int x = 0; x < buffer.width; x += lanes) {
        const Truths is_inside = hn::FirstN(FloatTag(), buffer.width - x);
        peaks = hn::Max(peaks, hn::IfThenElseZero(is_inside, hn::Abs(load(sum.row(y) + x))));
      }
    }
  }
  const float peak = largest(peaks);
  if (buffer.range == 0) buffer.range = std::ldexp(1.0F, std::ilogb(std::max(peak, 1e-3F)) + 1);
  buffer.reach = peak + (peak + buffer.range) / 32;

  for (int y = 0; y < buffer.height; ++y) {
    for (int x = 0; x < buffer.width; x += lanes) {
      const auto stored = [&](int channel) {
        return hn::MulAdd(load(buffer.sums[channel].row(y) + x), splat(1 / buffer.range), splat(1));
      };
      const Ints bits = hn::Or(pack_small_float<0, 11>(stored(2)),
                               hn::Or(pack_small_float<11, 11>(stored(0)), pack_small_float<22, 10>(stored(1))));
      hn::StoreU(bits, IntTag(), reinterpret_cast<std::int32_t*>(buffer.texels.row(y) + x));
    }
  }
}

void deform_row(Image& displacement, const Plane* base, float cell_size, const Deformers& deformers, int y) {
  for (int x = 0; x < displacement[0].width(); x += lanes) {
    const auto here = [&](const Plane& plane) { return load(plane.row(y) + x); };
    const Triple rest{(counting_from(x) + splat(0.5F)) * splat(cell_size),
                      splat((static_cast<float>(y) + 0.5F) * cell_size), base != nullptr ? here(*base) : zeros()};
    Triple shift{here(displacement[0]), here(displacement[1]), here(displacement[2])};
    shift = shift + offset_at(deformers.offsets, rest.east + shift.east, rest.north + shift.north);
    const Triple point = rest + shift;
    store(shift.east, displacement[0].row(y) + x);
    store(shift.north, displacement[1].row(y) + x);
    store(shift.up + (among_bodies(deformers, {}, point) - point.up), displacement[2].row(y) + x);
  }
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(draw_all);
HWY_EXPORT(deform_row);

void surface::draw_effects(std::span<const LocalEffect> effects, OffsetBuffer& buffer) {
  if (buffer.texels.width() < buffer.width || buffer.texels.height() < buffer.height) {
    const int width = std::max(buffer.texels.width(), round_up(buffer.width, 128));
    const int height = std::max(buffer.texels.height(), round_up(buffer.height, 128));
    buffer.sums = make_image(width, height, 3);
    buffer.texels = {width, height};
  }
  HWY_DYNAMIC_DISPATCH(draw_all)(effects, buffer);
}

void surface::deform(Image& displacement, const Plane* base, float cell_size, const Deformers& deformers) {
  if (deformers.empty()) return;
  parallel_for(displacement[0].height(), [&](int y) {
    HWY_DYNAMIC_DISPATCH(deform_row)(displacement, base, cell_size, deformers, y);
  });
}
}  // namespace riffle
#endif
