#include "rain/rainfall.hpp"

#include "core/parallel.hpp"
#include "recipe/fields.hpp"

namespace riffle::rain {
namespace {

/// `count` records, each made from its index.
template <class Make>
auto make_each(int count, const Make& make) {
  constexpr int batch = 4096;
  std::vector<decltype(make(0))> records(count);
  for_each_chunk(count, batch, [&](int first, int end) {
    for (int index = first; index < end; ++index) records[index] = make(index);
  });
  return records;
}

std::array<float, 3> falling(Vec2 wind, double diameter) {
  return {wind.x, wind.y, static_cast<float>(-terminal_speed(diameter))};
}

}  // namespace

void VolumeSettings::describe(Fields& fields) {
  fields.add("clip_radius", clip_radius, "Drops have faded out at this distance. The box is twice as wide.")
      .unit("m")
      .within(0.5, 200);
  fields.add("near_clip", near_clip, "Drops nearer than this are hidden, and fade in by twice as far.")
      .unit("m")
      .within(0.01, 50);
  fields.add("height", height, "Of the box, which has the eye at its middle.").unit("m").within(0.5, 400);
  fields.add("budget", budget, "The most drops to keep. The largest are kept.").within(1, 2e7);
  fields.demand(near_clip < clip_radius, "near_clip must be less than clip_radius, or no drop would show");
}

RainVolume VolumeSettings::looping_in(double seconds) const {
  return {static_cast<float>(clip_radius), static_cast<float>(near_clip), static_cast<float>(height),
          static_cast<float>(seconds)};
}

Selection select_drops(const DropSizes& all, double extent, int budget) {
  const double real_count = all.count() * extent;
  if (real_count <= budget) return {real_count, static_cast<int>(std::ceil(real_count)), 0};
  // Short of the very largest, so that a range of sizes is left to draw from.
  return {real_count, budget, std::min(all.diameter(1 - budget / real_count), largest_drop - 0.01)};
}

// ∫D²·exp(−ΛD) from x/Λ on, over the whole, is exp(−x)(1 + x + x²/2).
double visible_share(double rain_rate, double smallest) {
  const auto beyond = [&](double diameter) {
    const double x = size_slope(rain_rate) * diameter;
    return std::exp(-x) * (1 + x + x * x / 2);
  };
  return (beyond(smallest) - beyond(largest_drop)) / (1 - beyond(largest_drop));
}

std::vector<RainDrop> make_drops(const Weather& weather, const Selection& selection, Vec3 box, Random random) {
  const DropSizes sizes = DropSizes::in_air(weather.rain_rate, selection.smallest);
  const Vec2 wind = weather.wind.velocity();
  return make_each(selection.count, [&](int index) {
    const Random own = random.stream(index);
    const double diameter = sizes.diameter(own.uniform(3) + 0x1p-25);
    return RainDrop{{own.uniform(0) * box.x, own.uniform(1) * box.y, own.uniform(2) * box.z},
                    static_cast<float>(diameter * 1e-3),
                    falling(wind, diameter),
                    own.uniform(4)};
  });
}

std::vector<RainDrop> make_drops(const Weather& weather, const VolumeSettings& volume, Random random) {
  const auto width = static_cast<float>(2 * volume.clip_radius);
  return make_drops(weather, select_drops(DropSizes::in_air(weather.rain_rate), volume.cubic_metres(), volume.budget),
                    {width, width, static_cast<float>(volume.height)}, random);
}

std::vector<Impact> make_impacts(const Weather& weather, const Selection& selection, const RainCover& cover,
                                 double seconds, Random random) {
  const DropSizes sizes = DropSizes::landing(weather.rain_rate, selection.smallest);
  const Vec2 wind = weather.wind.velocity();
  return make_each(selection.count, [&](int index) {
    const Random own = random.stream(index);
    const double diameter = sizes.diameter(own.uniform(0) + 0x1p-25);
    const auto column = static_cast<int>(own.bits(1) % cover.width);
    const auto row = static_cast<int>(own.bits(2) % cover.height);
    // Clear of the cell's border, where rounding could put it in the next.
    const auto within = [&](int cell, int element) {
      return (static_cast<float>(cell) + own.between(element, 0.01F, 0.99F)) * cover.cell_size;
    };
    const auto time = static_cast<float>((index + 0.5 * own.uniform(5)) / selection.count * seconds);
    return Impact{{within(column, 3), within(row, 4), cover.heights[row * cover.stride + column]},
                  static_cast<float>(diameter * 1e-3),
                  falling(wind, diameter),
                  time};
  });
}

}  // namespace riffle::rain
