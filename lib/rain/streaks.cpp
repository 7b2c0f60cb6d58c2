#include "rain/streaks.hpp"

#include "core/parallel.hpp"
#include "rain/drop_tracer.hpp"
#include "recipe/fields.hpp"

namespace riffle::rain {
namespace {

constexpr int samples_per_texel = 96;

/// A drop's shape through an exposure, with time running from 0 to 1.
class Oscillation {
 public:
  Oscillation(double diameter, double exposure, int variant, Random random)
      : cycles_{oscillation_frequency(diameter, 2) * exposure, oscillation_frequency(diameter, 3) * exposure},
        starts_{random.uniform(0), random.uniform(1)},
        stretch_(variant % 2 == 0 ? 0.2 : 0.1),
        heading_(2 * pi * random.uniform(2)) {
    // Air flattens a falling drop to this height over width (Beard and Chuang's fit), which is (1 + a)/(1 − a/2).
    const double ratio =
        1.0048 + diameter * (5.7e-4 + diameter * (-2.628e-2 + diameter * (3.682e-3 - diameter * 1.677e-4)));
    rest_ = (ratio - 1) / (1 + ratio / 2);
  }

  [[nodiscard]] DropShape at(double time) const {
    const auto swing = [&](int mode) { return std::sin(2 * pi * (cycles_[mode] * time + starts_[mode])); };
    const double sway = 0.1 * swing(1);
    return {static_cast<float>(rest_ + stretch_ * swing(0)),
            {static_cast<float>(sway * std::cos(heading_)), static_cast<float>(sway * std::sin(heading_))}};
  }

 private:
  std::array<double, 2> cycles_;
  std::array<double, 2> starts_;
  double stretch_;
  double heading_;
  double rest_;
};

Vec3 direction(double elevation, double azimuth) {
  const double level = std::cos(radians(elevation));
  return {static_cast<float>(level * std::sin(radians(azimuth))),
          static_cast<float>(-level * std::cos(radians(azimuth))), static_cast<float>(std::sin(radians(elevation)))};
}

/// The lower of the two steps around a share of an axis, and the weight of the upper.
std::pair<int, float> steps_around(float share, int count) {
  const float at = saturate(share) * static_cast<float>(count - 1);
  const int lower = std::max(std::min(static_cast<int>(at), count - 2), 0);
  return {lower, at - static_cast<float>(lower)};
}

}  // namespace

void StreakSettings::describe(Fields& fields) {
  fields.add("diameter", diameter, "Of the drop. By default that of the rain's noticeable drops.")
      .unit("mm")
      .within(0.3, largest_drop);
  fields.add("exposure", exposure, "How long the shutter is open.").unit("s").within(0.002, 0.1);
  fields.add("width", width, "Texels across a streak. `resolution` gives its length.").within(2, 128);
  fields.add("elevations", index.elevations, "Light elevations, from −90° to 90°.").within(2, 37);
  fields.add("azimuths", index.azimuths, "Light azimuths, from 0° to 180°. The other side is their mirror image.")
      .within(2, 37);
  fields.add("views", index.views, "Camera elevations, from 0° to 80°.").within(1, 17);
  fields.add("variants", index.variants, "Drops that oscillate differently.").within(1, 64);
  fields.add("light_radius", light_radius, "Of a light as the drop sees it. A smaller one gives finer speckles.")
      .unit("°")
      .within(3, 45);
}

// ω² = n(n − 1)(n + 2)σ/(ρr³)
double oscillation_frequency(double diameter, int order) {
  return std::sqrt(order * (order - 1) * (order + 2) * surface_tension /
                   (water_density * std::pow(diameter * 0.5e-3, 3))) /
         (2 * pi);
}

StreakLibrary render_streaks(const StreakSettings& settings, const Weather& weather, int length, Random random) {
  const StreakIndex& index = settings.index;
  const double diameter = settings.diameter.value_or(noticeable_diameter(weather.rain_rate));
  DropLights lights{{}, static_cast<float>(1 - std::cos(radians(settings.light_radius)))};
  for (int light = 0; light < index.lights(); ++light)
    lights.directions.push_back(
        direction(index.elevation(light / index.azimuths), index.azimuth(light % index.azimuths)));

  StreakLibrary library{index, make_image(settings.width, length, index.drops() * index.lights()),
                        make_image(settings.width, length, index.drops())};
  const double fall =
      std::hypot(terminal_speed(diameter), weather.wind.speed) * settings.exposure / (diameter * 0.5e-3);
  parallel_for(index.drops() * length, [&](int job) {
    const int drop = job / length;
    const int row = job % length;
    const int variant = drop % index.variants;
    const double view = index.view(drop / index.variants);
    const Oscillation oscillation(diameter, settings.exposure, variant, random.stream(variant));
    const double travel = fall * std::cos(radians(view));  // across the picture, in radii
    // A row sees each height on the drop at the moment when that passes it. Heights are stratified, and the offsets
    // within a texel follow a low-discrepancy sequence.
    std::vector<DropSlice> slices;
    for (int sample = 0; sample < samples_per_texel; ++sample) {
      const double height = (2 * (sample + 0.5) / samples_per_texel - 1) * drop_bound;
      const double down = (length - row - fraction(sample * 0.5698402910)) / length;
      const double time = (down * (travel + 2 * drop_bound) - drop_bound + height) / travel;
      if (time < 0 || time > 1) continue;
      slices.push_back({oscillation.at(time), static_cast<float>(height),
                        static_cast<float>(fraction(0.5 + sample * 0.7548776662))});
    }
    const auto gain = static_cast<float>(square(drop_bound) * (1 + 2 * drop_bound / travel) / samples_per_texel);
    trace_drop(slices, direction(view, 0), lights, gain, row,
               std::span(library.lit).subspan(drop * index.lights(), index.lights()), library.ambient[drop]);
  });
  return library;
}

// A drop is much the same seen from below as from above, so the library holds only the views from above.
StreakBlend::StreakBlend(const StreakLibrary& library, int variant, Vec3 fall, Vec3 to_eye,
                         std::optional<Vec3> to_light)
    : is_from_below_(dot(to_eye, fall) > 0) {
  constexpr float half_turn = std::numbers::pi_v<float>;
  const StreakIndex& index = library.index;
  const Vec3 right = normalized(cross(to_eye, fall));
  const Vec3 front = cross(fall, right);
  const auto rise = [&](Vec3 way) {
    return std::atan2(dot(way, fall) * (is_from_below_ ? 1.0F : -1.0F), length(cross(way, fall)));
  };
  const auto [view, view_blend] =
      steps_around(rise(to_eye) / static_cast<float>(radians(StreakIndex::steepest_view)), index.views);
  const auto add = [&](const Image& cells, int cell, float weight) {
    if (weight <= 0) return;
    cells_[count_] = &cells[cell];
    weights_[count_++] = weight;
  };
  const auto share = [](float blend, int upper) { return upper != 0 ? blend : 1 - blend; };
  if (!to_light) {
    for (int upper = 0; upper < 2; ++upper)
      add(library.ambient, (view + upper) * index.variants + variant, share(view_blend, upper));
    return;
  }
  is_mirrored_ = dot(*to_light, right) < 0;
  const auto [elevation, elevation_blend] = steps_around(rise(*to_light) / half_turn + 0.5F, index.elevations);
  const auto [azimuth, azimuth_blend] =
      steps_around(std::atan2(std::abs(dot(*to_light, right)), dot(*to_light, front)) / half_turn, index.azimuths);
  for (int corner = 0; corner < 8; ++corner) {
    const int drop = (view + corner / 4) * index.variants + variant;
    add(library.lit, (drop * index.elevations + elevation + corner / 2 % 2) * index.azimuths + azimuth + corner % 2,
        share(view_blend, corner / 4) * share(elevation_blend, corner / 2 % 2) * share(azimuth_blend, corner % 2));
  }
}

float StreakBlend::operator()(float across, float along) const {
  const int width = cells_[0]->width();
  const int height = cells_[0]->height();
  const Bilinear texels(width, height, (is_mirrored_ ? 1 - across : across) * static_cast<float>(width) - 0.5F,
                        (is_from_below_ ? along : 1 - along) * static_cast<float>(height) - 0.5F);
  float sum = 0;
  for (int cell = 0; cell < count_; ++cell) sum += weights_[cell] * texels(*cells_[cell]);
  return sum;
}

}  // namespace riffle::rain
