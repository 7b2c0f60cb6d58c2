#include "rain/rings.hpp"

#include "core/parallel.hpp"
#include "rain/ring_profile.hpp"
#include "recipe/fields.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rain/rings.cpp"
#include <hwy/foreach_target.h>

#include "rain/simd_vector.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

/// Sums the rings that cross row `y`. They are drawn whole on a longer line, which is then wound round the tile.
void sum_rings(const rain::RingField& field, const std::vector<rain::LiveRing>& rings, int y, Plane& height) {
  const int size = height.width();
  const float samples_per_texel = field.samples_per_texel();
  int margin = 0;
  for (const rain::LiveRing& ring : rings) margin = std::max(margin, static_cast<int>(ring.reach) + 3);
  thread_local std::vector<float> line;
  line.assign(size + 2 * margin + max_lanes, 0);
  float* const start = line.data() + margin;
  for (const rain::LiveRing& ring : rings) {
    const float north = static_cast<float>(y) - ring.centre.y;
    if (std::abs(north) >= ring.reach) continue;
    const float half_chord = std::sqrt(square(ring.reach) - square(north));
    const float* profile = &field.samples()[ring.first];
    const Floats last = splat(static_cast<float>(ring.last));
    // Lanes past the chord add the profile's closing 0, so the vector's width does not show.
    const int end = floor_to_int(ring.centre.x + half_chord) + 2;
    for (int x = floor_to_int(ring.centre.x - half_chord); x < end; x += lanes) {
      const Floats east = counting_from(x) - splat(ring.centre.x);
      const Floats at =
          hn::Min(hn::Sqrt(hn::MulAdd(east, east, splat(north * north))) * splat(samples_per_texel), last);
      const Floats below = hn::Floor(at);
      const Ints index = to_ints(below);
      store(load(start + x) + blend(gather(profile, index), gather(profile + 1, index), at - below), start + x);
    }
  }
  float* row = height.row(y);
  for (int x = -margin; x < size + margin;) {
    const int column = wrap(x, size);
    const int count = std::min(size - column, size + margin - x);
    for (int step = 0; step < count; ++step) row[column + step] += start[x + step];
    x += count;
  }
}

void ring_normal_row(const Plane& height, float texel, int y, Image& normal) {
  const Floats per_step = splat(0.5F / texel);
  const int size = height.width();
  thread_local std::vector<float> line;
  line.resize(size + 2 + max_lanes);
  std::copy_n(height.row(y), size, &line[1]);
  line[0] = height(size - 1, y);
  line[size + 1] = height(0, y);
  const float* below = height.row(wrap(y - 1, size));
  const float* above = height.row(wrap(y + 1, size));
  for (int x = 0; x < size; x += lanes) {
    const Floats east = (load(&line[x]) - load(&line[x + 2])) * per_step;
    const Floats north = (load(below + x) - load(above + x)) * per_step;
    store_normal(east, north, x, y, normal);
  }
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(sum_rings);
HWY_EXPORT(ring_normal_row);

namespace rain {
namespace {

constexpr int size_classes = 8;
constexpr float drift_share = 0.03F;  // of the wind's speed, at which it drags a water surface along

}  // namespace

void RingSettings::describe(Fields& fields) {
  fields.add("lifetime", lifetime, "A ring has faded by this age.").unit("s").within(0.1, 2);
  fields
      .add("smallest_drop", smallest_drop,
           "Smaller drops make no rings. By default 1.5 times the rain's median-volume diameter, and 4 at most.")
      .unit("mm")
      .within(0.5, 5.5);
}

double count_landings(const RingTile& tile, const Weather& weather, double smallest_drop) {
  return std::round(DropSizes::landing(weather.rain_rate, smallest_drop).count() * square(tile.size) *
                    tile.loop.seconds);
}

RingField RingField::in_rain(RingTile tile, const Weather& weather, double smallest_drop, Random random) {
  const DropSizes sizes = DropSizes::landing(weather.rain_rate, smallest_drop);
  std::vector<double> craters(size_classes);
  for (int size = 0; size < size_classes; ++size) {
    const double diameter = sizes.diameter((size + 0.5) / size_classes);
    craters[size] = crater_radius(diameter, terminal_speed(diameter));
  }
  std::vector<Landing> landings(static_cast<std::size_t>(count_landings(tile, weather, smallest_drop)));
  for (int index = 0; Landing & landing : landings) {
    const Random own = random.stream(index);
    landing = {Vec2{own.uniform(0), own.uniform(1)} * static_cast<float>(tile.size),
               static_cast<int>(own.bits(2) % tile.loop.frames), index % size_classes};
    ++index;
  }
  tile.drift = weather.wind.velocity() * drift_share;
  return {tile, craters, landings};
}

RingField::RingField(const RingTile& tile, const std::vector<double>& craters, const std::vector<Landing>& landings)
    : tile_(tile),
      ages_(static_cast<int>(std::ceil(tile.lifetime / tile.loop.seconds * tile.loop.frames))),
      by_frame_(tile.loop.frames) {
  const RingSolver solver(4 * tile.size / tile.resolution, tile.lifetime);
  samples_per_texel_ = static_cast<float>(tile.size / tile.resolution) / solver.step();
  std::vector<std::vector<float>> profiles(craters.size() * ages_);
  parallel_for(static_cast<int>(profiles.size()), [&](int index) {
    // Each size of drop lands at its own moment between two frames.
    const int crater = index / ages_;
    const double frames = index % ages_ + static_cast<double>(crater) / static_cast<double>(craters.size());
    profiles[index] = solver.profile(craters[crater], frames * tile.loop.seconds / tile.loop.frames);
    for (float& height : profiles[index]) height *= tile.strength;
  });
  for (const std::vector<float>& profile : profiles) {
    samples_.insert(samples_.end(), profile.begin(), profile.end());
    starts_.push_back(static_cast<int>(samples_.size()));
  }
  for (const Landing& landing : landings) by_frame_[landing.frame].push_back(landing);
}

RingBands RingField::live(int frame) const {
  const int size = tile_.resolution;
  RingBands bands(divide_up(size, band_rows));
  for (int age = 0; age < ages_; ++age) {
    const Vec2 drifted = tile_.drift * static_cast<float>(age * tile_.loop.seconds / tile_.loop.frames);
    for (const Landing& landing : by_frame_[wrap(frame - age, tile_.loop.frames)]) {
      const int start = starts_[landing.crater * ages_ + age];
      const int closing = starts_[landing.crater * ages_ + age + 1] - start - 2;
      const float reach = static_cast<float>(closing + 1) / samples_per_texel_;
      const Vec2 tiles = (landing.position + drifted) * static_cast<float>(1 / tile_.size);
      const Vec2 centre = Vec2{fraction(tiles.x), fraction(tiles.y)} * static_cast<float>(size) - Vec2{0.5F, 0.5F};
      const int copies = divide_up(static_cast<int>(reach) + 1, size);
      for (int copy = -copies; copy <= copies; ++copy) {
        const float north = centre.y + static_cast<float>(copy * size);
        const int first = std::max(floor_to_int(north - reach), 0);
        const int last = std::min(floor_to_int(north + reach), size - 1);
        for (int band = first / band_rows; first <= last && band <= last / band_rows; ++band)
          bands[band].push_back({{centre.x, north}, reach, start, closing});
      }
    }
  }
  return bands;
}

Plane RingField::height(int frame) const {
  const RingBands bands = live(frame);
  Plane height(tile_.resolution, tile_.resolution);
  parallel_for(tile_.resolution, [&](int y) {
    HWY_DYNAMIC_DISPATCH(sum_rings)(*this, bands[y / band_rows], y, height);
  });
  return height;
}

Image RingField::normal(const Plane& height) const {
  Image normal = make_image(height.width(), height.height(), 3);
  const auto texel = static_cast<float>(tile_.size / tile_.resolution);
  parallel_for(height.height(), [&](int y) { HWY_DYNAMIC_DISPATCH(ring_normal_row)(height, texel, y, normal); });
  return normal;
}

}  // namespace rain
}  // namespace riffle
#endif
