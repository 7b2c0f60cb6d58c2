#include "waves/spectrum.hpp"

#include "core/parallel.hpp"

namespace riffle::waves {
namespace {

double fetch_number(const SpectrumLayer& layer) { return gravity * layer.fetch / square(layer.wind_speed); }

bool is_fetch_limited(Spectrum spectrum) { return spectrum == Spectrum::jonswap || spectrum == Spectrum::tma; }

/// Kitaigorodskii's share of the deep-water energy.
double shallow_share(double frequency, double depth) {
  const double w = frequency * std::sqrt(depth / gravity);
  return w <= 1 ? square(w) / 2 : 1 - square(std::max(2 - w, 0.0)) / 2;
}

/// What depends on a wave's length alone, at the fixed steps of 1/8 wave per tile.
class RadialTable {
 public:
  static constexpr double steps_per_wave = 8;

  RadialTable(const SpectrumLayer& layer, const Tile& tile)
      : rows_(static_cast<int>(steps_per_wave) * (tile.most_waves() + 1)) {
    const double unit = 2 * pi / tile.size;
    parallel_for(static_cast<int>(rows_.size()), [&](int index) {
      const double wavenumber = unit * (index + 0.5) / steps_per_wave;
      const double frequency = layer.dispersion.frequency(wavenumber);
      const double variance =
          layer.density(frequency) * layer.dispersion.group_speed(wavenumber) / wavenumber * square(unit);
      rows_[index].emplace(variance, DirectionalSpread(layer, frequency));
    });
  }

  /// Of the waves within one unit square of wave vectors, were they all as at this one, m².
  [[nodiscard]] double variance(double east, double north, double wind) const {
    const auto& row = rows_[static_cast<std::size_t>(std::sqrt(square(east) + square(north)) * steps_per_wave)];
    return row && row->first > 0 ? row->first * row->second(std::remainder(std::atan2(north, east) - wind, 2 * pi)) : 0;
  }

 private:
  std::vector<std::optional<std::pair<double, DirectionalSpread>>> rows_;
};

}  // namespace

void SpectrumLayer::describe(Fields& fields) {
  fields.type("spectrum", "A wind sea, summed by FFT.");
  fields.add("spectrum", spectrum,
             "Phillips and Pierson–Moskowitz are fully grown seas; JONSWAP grows with the fetch; TMA is JONSWAP in "
             "shallow water.");
  fields.add("spreading", spreading, "How the waves fan out about the wind.");
  fields.add("wind_speed", wind_speed, "At 10 m, or at 19.5 m for Pierson–Moskowitz.").unit("m/s").within(0.1, 80);
  fields.add("fetch", fetch, "The open water upwind, for JONSWAP and TMA.").unit("m").within(0.1, 1e7);
  fields.add("direction", direction, "Where the wind blows to, counter-clockwise from east.")
      .unit("°")
      .within(-360, 360);
  fields.add("peak_enhancement", peak_enhancement, "JONSWAP's γ.").within(1, 20);
  fields.add("swell", swell, "Draws the long waves into parallel crests.").within(0, 1);
  fields.add("choppiness", choppiness, "Sideways motion over vertical; 1 is a circular orbit.").within(0, 4);
  fields.add("gain", gain, "Scales the height.").within(0, 100);
  fields.add("band", band, "Keeps wavelengths from the first up to but not including the second, for cascades.")
      .unit("m")
      .within(0, 1e6);
  dispersion.describe(fields);
  fields.demand(spectrum != Spectrum::tma || dispersion.depth, "the tma spectrum needs a depth");
  fields.demand(!band || (*band)[0] < (*band)[1], "band must run from the shorter wavelength to the longer");
}

double SpectrumLayer::peak_frequency() const {
  const double unit = gravity / wind_speed;
  if (is_fetch_limited(spectrum)) return 7 * pi * unit * std::pow(fetch_number(*this), -0.33);
  return unit * std::pow(spectrum == Spectrum::phillips ? 0.8 : 0.592, 0.25);
}

double SpectrumLayer::density(double frequency) const {
  // All four are α·g²·ω⁻⁵·exp(−1.25(ωp/ω)⁴). Phillips' art constant is set to give that tail too.
  const double peak = peak_frequency();
  double variance =
      square(gain * gravity) * std::pow(frequency, -5) * std::exp(-1.25 * square(square(peak / frequency)));
  if (!is_fetch_limited(spectrum)) return 0.0081 * variance;
  const double width = frequency <= peak ? 0.07 : 0.09;
  variance *= 0.076 * std::pow(fetch_number(*this), -0.22) *
              std::pow(peak_enhancement, std::exp(-square((frequency / peak - 1) / width) / 2));
  return spectrum == Spectrum::tma ? variance * shallow_share(frequency, dispersion.depth.value_or(0)) : variance;
}

double SpectrumLayer::significant_height() const {
  const auto frequency_of = [&](double wavelength) {
    return dispersion.frequency(2 * pi / std::max(wavelength, 1e-9));
  };
  const double last = std::min(50 * peak_frequency(), band ? frequency_of((*band)[0]) : 1e30);
  constexpr double step = 1.002;
  double variance = 0;
  for (double at = std::max(0.3 * peak_frequency(), band ? frequency_of((*band)[1]) : 0); at < last; at *= step) {
    variance += density(at) * at * std::log(step);
  }
  return 4 * std::sqrt(variance);
}

std::vector<Mode> SpectrumLayer::modes(const Tile& tile, Random random) const {
  const RadialTable table(*this, tile);
  const int most = tile.most_waves();
  std::vector<std::vector<Mode>> rows(2 * most + 1);
  parallel_for(2 * most + 1, [&](int row) {
    const int north = row - most;
    for (int east = -most; east <= most; ++east) {
      const double waves = std::sqrt(square(east) + square(north));
      if (waves == 0 || waves > most || (band && (tile.size / waves < (*band)[0] || tile.size / waves >= (*band)[1])))
        continue;
      // A long wave stands for a wide range of lengths and headings, and a sharp peak can lie inside it.
      const int samples = waves < 32 ? 5 : 1;
      const auto offset = [&](int sample) { return (sample + 0.5) / samples - 0.5; };
      double variance = 0;
      for (int sample = 0; sample < square(samples); ++sample) {
        variance +=
            table.variance(east + offset(sample % samples), north + offset(sample / samples), radians(direction)) /
            square(samples);
      }
      if (variance < 1e-24) continue;
      rows[row].push_back({east, north, tile.cycles(dispersion.frequency(2 * pi * waves / tile.size)),
                           static_cast<float>(std::sqrt(2 * variance)), random.stream(north).uniform(east),
                           static_cast<float>(choppiness)});
    }
  });
  std::vector<Mode> all;
  for (const std::vector<Mode>& row : rows) all.insert(all.end(), row.begin(), row.end());
  return all;
}

DirectionalSpread::DirectionalSpread(const SpectrumLayer& layer, double frequency) : spreading_(layer.spreading) {
  const double x = frequency / layer.peak_frequency();
  const double age = layer.peak_frequency() * layer.wind_speed / gravity;
  if (spreading_ == Spreading::mitsuyasu) exponent_ = 11.5 * std::pow(age, -2.5) * std::pow(x, x <= 1 ? 5 : -2.5);
  if (spreading_ == Spreading::hasselmann)
    exponent_ = x <= 1 ? 6.97 * std::pow(x, 4.06) : 9.77 * std::pow(x, -2.33 - 1.45 * (age - 1.17));
  exponent_ += 16.1 * std::tanh(1 / x) * square(layer.swell);
  width_ = x < 0.95  ? 2.61 * std::pow(x, 1.3)
           : x < 1.6 ? 2.28 * std::pow(x, -1.3)
                     : std::pow(10, -0.4 + 0.8393 * std::pow(x, -1.134));
  // Swell multiplies any of the shapes, so the sum has no closed form.
  constexpr int steps = 64;
  for (int step = 0; step < steps; ++step) total_ += 2 * shape(pi * (step + 0.5) / steps) * pi / steps;
}

double DirectionalSpread::shape(double angle) const {
  const double narrowing = exponent_ > 0 ? std::pow(square(std::cos(angle / 2)), std::min(exponent_, 1000.0)) : 1;
  if (spreading_ == Spreading::cosine) return narrowing * square(std::max(std::cos(angle), 0.0));
  return spreading_ == Spreading::donelan_banner ? narrowing / square(std::cosh(width_ * angle)) : narrowing;
}

}  // namespace riffle::waves
