#include "waves/snapping.hpp"

#include "core/fail.hpp"

namespace riffle::waves {
namespace {

struct Spelled {
  std::string key;
  double vector_snap;
  double frequency;  // radians per second
};

std::vector<Spelled> spelled_waves(const SeaSettings& settings, double size) {
  std::vector<Spelled> spelled;
  for (std::size_t index = 0; index < settings.layers.size(); ++index) {
    const auto plane = [&](const SineLayer& layer) {
      if (layer.count > 1) return;
      const Fit fitted = fit(layer, layer.wishes(Random(0)).front(), {size, 0, 1});
      spelled.push_back({fmt::format("layers.{}", index), fitted.vector_snap, fitted.frequency});
    };
    const auto rings = [&](const CircularLayer& layer) {
      for (std::size_t centre = 0; centre < layer.centres.size(); ++centre) {
        const RingSource& source = layer.centres[centre];
        if (source.frequency || source.wavelength)
          spelled.push_back(
              {fmt::format("layers.{}.centres.{}", index, centre), 0, ring_wave(source, layer, size).second});
      }
    };
    std::visit(Overloaded{plane, rings, [](const SpectrumLayer&) {}, [](const ParticleLayer&) {}},
               settings.layers[index]);
  }
  return spelled;
}

double frequency_snap(const Spelled& wave, double seconds) {
  return std::abs(2 * pi * Tile{1, 0, seconds}.cycles(wave.frequency) / seconds / wave.frequency - 1);
}

/// To four digits, so that what a message proposes is what was tried.
double shortened(double value) { return std::stod(fmt::format("{:.4g}", value)); }

double size_that_fits(const SeaSettings& settings) {
  // From 15 wavelengths up any wave fits, so this ends.
  for (double step = 1.002;; step *= 1.002) {
    for (const double size : {shortened(settings.size * step), shortened(settings.size / std::min(step, 1.25))}) {
      if (std::ranges::all_of(spelled_waves(settings, size),
                              [](const Spelled& wave) { return wave.vector_snap < 0.9 * most_snap; }))
        return size;
    }
  }
}

}  // namespace

std::pair<double, double> ring_wave(const RingSource& source, const CircularLayer& layer, double tile_size) {
  const double wavelength = source.wavelength.value_or(
      source.frequency ? 2 * pi / layer.dispersion.wavenumber(2 * pi * *source.frequency) : tile_size / 16);
  return {wavelength, source.frequency ? 2 * pi * *source.frequency : layer.dispersion.frequency(2 * pi / wavelength)};
}

double loop_that_fits(const SeaSettings& settings, double least, double tolerance) {
  const std::vector<Spelled> spelled = spelled_waves(settings, settings.size);
  if (spelled.empty()) return least;
  // Whole periods of the slowest wave; by ½ ÷ tolerance of them every faster one fits too.
  const double period = 2 * pi / std::ranges::min(spelled, {}, &Spelled::frequency).frequency;
  for (double periods = std::max(std::ceil(least / period - 1e-9), 1.0);; ++periods) {
    if (std::ranges::all_of(spelled,
                            [&](const Spelled& wave) { return frequency_snap(wave, periods * period) < tolerance; }) ||
        periods * period > 3600) {
      return periods * period;
    }
  }
}

void require_spelled_waves_fit(const SeaSettings& settings, const Tile& tile) {
  const std::vector<Spelled> spelled = spelled_waves(settings, tile.size);
  const auto is_off = [](const Spelled& wave) { return wave.vector_snap > most_snap; };
  if (const auto wave = std::ranges::find_if(spelled, is_off); wave != spelled.end()) {
    SeaSettings resized = settings;
    resized.size = size_that_fits(settings);
    const bool loops = std::ranges::all_of(spelled_waves(resized, resized.size), [&](const Spelled& one) {
      return frequency_snap(one, tile.seconds) <= most_snap;
    });
    fail_key(wave->key,
             "to repeat in a tile of {:g} m, this wave's length and direction would change by {:.1f}%, and 5% is the "
             "most. A size of {:g} works{}",
             tile.size, 100 * wave->vector_snap, resized.size,
             loops ? ""
                   : fmt::format(", with loop.seconds of {:g}",
                                 shortened(loop_that_fits(resized, 0.8 * tile.seconds, 0.8 * most_snap))));
  }
  for (const Spelled& wave : spelled) {
    if (frequency_snap(wave, tile.seconds) <= most_snap) continue;
    fail_key(wave.key,
             "to repeat in a loop of {:g} s, this wave's period of {:.4g} s would change by {:.1f}%, and 5% is the "
             "most. A loop.seconds of {:g} works",
             tile.seconds, 2 * pi / wave.frequency, 100 * frequency_snap(wave, tile.seconds),
             shortened(loop_that_fits(settings, 0.8 * tile.seconds, 0.8 * most_snap)));
  }
}

}  // namespace riffle::waves
