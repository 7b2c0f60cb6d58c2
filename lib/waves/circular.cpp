#include "waves/circular.hpp"

#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "waves/circular.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

/// Adds one copy of the rings, whose centre is `east` tiles along the row and `north` tiles off it.
HWY_INLINE void add_copy(const waves::Rings& rings, float turns, float east, float north, int y, Image& image) {
  const int side = image[0].width();
  const auto size = static_cast<float>(side);
  const float half_chord = std::sqrt(std::max(square(rings.reach() + rings.core()) - square(north), 0.0F));
  const int last = std::min(side - 1, floor_to_int((east + half_chord) * size));
  for (int x = std::max(0, floor_to_int((east - half_chord) * size)) / max_lanes * max_lanes;
       x <= (last | (max_lanes - 1)); x += lanes) {
    const Floats across = hn::MulSub(counting_from(x) + splat(0.5F), splat(1 / size), splat(east));
    const Floats rounded = hn::Sqrt(hn::MulAdd(across, across, splat(square(north) + square(rings.core()))));
    const Floats distance = hn::Min(rounded - splat(rings.core()), splat(rings.reach()));
    Floats ending = distance / splat(rings.reach());
    for (int doubling = 0; doubling < 3; ++doubling) ending = ending * ending;
    ending = splat(1) - ending;
    const Floats height =
        splat(rings.amplitude) * (ending * ending) * hn::Exp(FloatTag(), distance * splat(-1 / rings.falloff));
    const Floats angle =
        wrap_unit(hn::MulAdd(distance, splat(1 / rings.wavelength), splat(turns))) * splat(static_cast<float>(2 * pi));
    const auto add = [&](int channel, Floats a, Floats b) {
      store(hn::MulAdd(a, b, load(image[channel].row(y) + x)), image[channel].row(y) + x);
    };
    add(2, height, hn::Sin(FloatTag(), angle));
    if (rings.steepness == 0) continue;
    const Floats outward = height * splat(rings.steepness) * hn::Cos(FloatTag(), angle) / rounded;
    add(0, outward, across);
    add(1, outward, splat(north));
  }
}

void add_rings_row(std::span<const waves::Rings> all, const Loop& loop, int frame, int y, Image& image) {
  const float row = (static_cast<float>(y) + 0.5F) / static_cast<float>(image[0].width());
  for (const waves::Rings& rings : all) {
    const float turns = rings.phase - waves::turns_at(rings.cycles, loop, frame);
    const float reach = rings.reach() + rings.core();
    for (int j = floor_to_int(row - rings.north - reach) + 1; j <= floor_to_int(row - rings.north + reach); ++j) {
      for (int i = floor_to_int(-rings.east - reach) + 1; i <= floor_to_int(1 - rings.east + reach); ++i) {
        add_copy(rings, turns, rings.east + static_cast<float>(i), row - rings.north - static_cast<float>(j), y, image);
      }
    }
  }
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(add_rings_row);

namespace waves {

void add_rings(std::span<const Rings> rings, const Loop& loop, int frame, Image& displacement) {
  parallel_for(displacement[0].height(), [&](int y) {
    HWY_DYNAMIC_DISPATCH(add_rings_row)(rings, loop, frame, y, displacement);
  });
}

void RingSource::describe(Fields& fields) {
  fields.add("position", position, "East and north of the tile's corner.").unit("m").within(-1e6, 1e6).required();
  fields.add("frequency", frequency, "Rings per second. By default the water's own for the wavelength.")
      .unit("Hz")
      .within(1e-3, 100);
  fields
      .add("wavelength", wavelength,
           "Between rings. By default the water's own for the frequency, or else 1/16 of the tile.")
      .unit("m")
      .within(1e-3, 1e5);
  fields.add("amplitude", amplitude, "At the centre. By default 1/30 of the wavelength.").unit("m").within(0, 100);
  fields
      .add("falloff", falloff,
           "The distance in which rings fall to 37%; at most the tile's size. By default three wavelengths, or a "
           "quarter of the tile.")
      .unit("m")
      .within(1e-3, 1e5);
  fields.add("phase", phase, "At the centre in frame 0.").unit("°").within(-360, 360);
}

void CircularLayer::describe(Fields& fields) {
  fields.type("circular", "Rings that spread from fixed centres.");
  fields.add("centres", centres, "Where rings start.").at_most(4096).required();
  fields.add("steepness", steepness, "Sideways amplitude over vertical.").within(0, 4);
  dispersion.describe(fields);
  fields.demand(!centres.empty(), "centres is empty; give at least one, such as {\"position\": [2, 3]}");
}

}  // namespace waves
}  // namespace riffle
#endif
