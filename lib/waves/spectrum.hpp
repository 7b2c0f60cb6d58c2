#pragma once

#include <vector>

#include "core/random.hpp"
#include "waves/dispersion.hpp"
#include "waves/tile.hpp"

// Wind seas (Tessendorf 2001), with the spectra and spreadings gathered by Horvath (2015).
namespace riffle::waves {

enum class Spectrum { phillips, pierson_moskowitz, jonswap, tma };
constexpr std::array<std::string_view, 4> names(Spectrum /*spectrum*/) {
  return {"phillips", "pierson-moskowitz", "jonswap", "tma"};
}

enum class Spreading { cosine, mitsuyasu, hasselmann, donelan_banner };
constexpr std::array<std::string_view, 4> names(Spreading /*spreading*/) {
  return {"cosine", "mitsuyasu", "hasselmann", "donelan-banner"};
}

struct SpectrumLayer {
  Spectrum spectrum = Spectrum::jonswap;
  Spreading spreading = Spreading::donelan_banner;
  double wind_speed = 6;
  double fetch = 10'000;
  double direction = 0;
  double peak_enhancement = 3.3;
  double swell = 0;
  double choppiness = 1;
  double gain = 1;
  std::optional<std::array<double, 2>> band;
  Dispersion dispersion;

  void describe(Fields& fields);

  /// Radians per second.
  [[nodiscard]] double peak_frequency() const;
  /// The height's variance per unit of frequency, m²·s.
  [[nodiscard]] double density(double frequency) const;
  /// 4√m₀ over the band, whatever a tile can hold of it, m.
  [[nodiscard]] double significant_height() const;

  /// Each mode has its expected amplitude and a phase keyed by its wave vector. So the height does not depend on the
  /// seed, and more resolution only adds shorter waves.
  [[nodiscard]] std::vector<Mode> modes(const Tile& tile, Random random) const;
};

/// How the energy at one frequency is shared among directions; it sums to 1 over a turn.
class DirectionalSpread {
 public:
  DirectionalSpread(const SpectrumLayer& layer, double frequency);

  /// Per radian, at `angle` from the wind, within ±π.
  [[nodiscard]] double operator()(double angle) const { return shape(angle) / total_; }

 private:
  [[nodiscard]] double shape(double angle) const;

  Spreading spreading_;
  double exponent_ = 0;  // s of cos(θ/2)^2s
  double width_ = 0;     // Donelan and Banner's b
  double total_ = 0;
};

}  // namespace riffle::waves
