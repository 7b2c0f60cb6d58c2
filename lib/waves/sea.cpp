#include "waves/sea.hpp"

#include "core/fail.hpp"
#include "core/machine.hpp"
#include "waves/snapping.hpp"
#include "waves/synthesis.hpp"

namespace riffle::waves {
namespace {

double deep_period(double wavelength) { return std::sqrt(2 * pi * wavelength / gravity); }

/// Fits one layer.
class Fitter {
 public:
  Fitter(Sea& sea, std::size_t index, Random random)
      : sea_(sea), tile_(sea.tile), key_(fmt::format("layers.{}", index)), random_(random) {}

  FittedLayer operator()(const SpectrumLayer& layer) {
    fitted_ = {"spectrum", layer.modes(tile_, random_), {}, {}};
    for (const Mode& mode : fitted_.modes) {
      const double frequency =
          layer.dispersion.frequency(2 * pi * std::sqrt(square(mode.east) + square(mode.north)) / tile_.size);
      fitted_.frequency_snap +=
          square(mode.amplitude) / 2 * std::abs(2 * pi * mode.cycles / tile_.seconds / frequency - 1);
      count(mode);
    }
    fitted_.frequency_snap /= fitted_.variance + 1e-30;
    if (const double full = layer.significant_height(); 4 * std::sqrt(fitted_.variance) < 0.9 * full) {
      note(
          fmt::format("the tile holds a wave height of {:.3g} m of this sea's {:.3g} m. Its main waves are {:.3g} m "
                      "long, and the tile takes {:.3g} to {:g} m; "
                      "change size or resolution",
                      4 * std::sqrt(fitted_.variance), full,
                      2 * pi / layer.dispersion.wavenumber(layer.peak_frequency()), 4 * tile_.cell_size(), tile_.size));
    }
    return std::move(fitted_);
  }

  FittedLayer operator()(const SineLayer& layer) {
    fitted_.type = "sine";
    for (const Wish& wish : layer.wishes(random_)) {
      const Fit wave = fit(layer, wish, tile_);
      if (std::hypot(wave.mode.east, wave.mode.north) > tile_.most_waves()) {
        if (layer.count == 1) fail_too_short(key_, wish.wavelength);
        continue;
      }
      fitted_.vector_snap = std::max(fitted_.vector_snap, wave.vector_snap);
      fitted_.frequency_snap = std::max(fitted_.frequency_snap, wave.frequency_snap);
      count(fitted_.modes.emplace_back(wave.mode));
    }
    if (const int dropped = layer.count - static_cast<int>(fitted_.modes.size()); dropped > 0) {
      note(fmt::format("{} of its waves are shorter than four texels, and are left out", dropped));
    }
    return std::move(fitted_);
  }

  FittedLayer operator()(const GerstnerLayer& layer) {
    FittedLayer fitted = (*this)(static_cast<const SineLayer&>(layer));
    fitted.type = "gerstner";
    for (Mode& mode : fitted.modes) mode.steepness = static_cast<float>(layer.steepness.value_or(1));
    return fitted;
  }

  FittedLayer operator()(const ParticleLayer& layer) {
    fitted_.type = "particles";
    int index = 0;
    for (Octave octave : layer.resolve(tile_.size)) {
      const Random random = random_.stream(index++);
      if (octave.size > tile_.size)
        fail_key(key_, "octave {} has a size of {:g} m, and the tile {:g} m; it must not be larger", index - 1,
                 octave.size, tile_.size);
      const float kept = octave.band_limit(tile_.cell_size());
      if (kept < 1)
        note(fmt::format("octave {} has waves {:.2g} texels long, and keeps {:.0f}% of its height", index - 1,
                         octave.wavelength() / tile_.cell_size(), 100 * kept));
      if (kept == 0) continue;
      octave.amplitude *= kept;
      require_memory(100 * octave.particles * square(tile_.size / octave.size), key_ + ": its finest octave",
                     "use fewer octaves");
      fitted_.particles.emplace_back(octave, tile_.size, tile_.seconds, random);
      fitted_.variance += square(octave.amplitude);
      fitted_.highest_frequency =
          std::max(fitted_.highest_frequency, (octave.speed + length(octave.drift)) / octave.wavelength());
    }
    return std::move(fitted_);
  }

  FittedLayer operator()(const CircularLayer& layer) {
    fitted_.type = "circular";
    for (const RingSource& source : layer.centres) {
      const std::string key = fmt::format("{}.centres.{}", key_, fitted_.rings.size());
      const auto [wavelength, frequency] = ring_wave(source, layer, tile_.size);
      if (wavelength < 4 * tile_.cell_size()) fail_too_short(key, wavelength);
      const double falloff = source.falloff.value_or(std::min(3 * wavelength, tile_.size / 4));
      if (std::max(falloff, wavelength) > tile_.size) {
        fail_key(key, "its falloff of {:g} m and wavelength of {:.4g} m must be within the tile's size of {:g} m",
                 falloff, wavelength, tile_.size);
      }
      const auto in_tiles = [&](double metres) { return static_cast<float>(metres / tile_.size); };
      const int cycles = tile_.cycles(frequency);
      fitted_.rings.push_back({static_cast<float>(fraction(source.position[0] / tile_.size)),
                               static_cast<float>(fraction(source.position[1] / tile_.size)), in_tiles(wavelength),
                               in_tiles(falloff), static_cast<float>(source.amplitude.value_or(wavelength / 30)),
                               static_cast<float>(layer.steepness), static_cast<float>(source.phase / 360), cycles});
      fitted_.frequency_snap =
          std::max(fitted_.frequency_snap, std::abs(2 * pi * cycles / tile_.seconds / frequency - 1));
      fitted_.highest_frequency = std::max(fitted_.highest_frequency, cycles / tile_.seconds);
    }
    return std::move(fitted_);
  }

 private:
  void count(const Mode& mode) {
    fitted_.variance += square(mode.amplitude) / 2;
    fitted_.highest_frequency = std::max(fitted_.highest_frequency, mode.cycles / tile_.seconds);
  }

  void note(const std::string& text) const { sea_.notes.push_back(key_ + ": " + text); }

  [[noreturn]] void fail_too_short(const std::string& key, double wavelength) const {
    fail_key(key, "waves {:.4g} m long need four texels each, so a tile of {:g} m needs a resolution above {:.0f}",
             wavelength, tile_.size, 4.2 * tile_.size / wavelength);
  }

  Sea& sea_;
  const Tile& tile_;
  std::string key_;
  Random random_;
  FittedLayer fitted_;
};

/// The surface cannot fold while Σ steepness·k·amplitude ≤ 1. Waves with a stated steepness of their own take their
/// part of that first, and the others share what is left.
void prevent_folding(const SeaSettings& settings, Sea& sea) {
  std::array<double, 2> sums{};  // of the firm layers, and of the others
  const auto is_firm = [&](std::size_t index) {
    const auto& layer = std::get<GerstnerLayer>(settings.layers[index]);
    return layer.steepness && (layer.count == 1 || settings.allow_folding);
  };
  std::vector<std::size_t> layers;
  for (std::size_t index = 0; index < sea.layers.size(); ++index) {
    if (!std::holds_alternative<GerstnerLayer>(settings.layers[index])) continue;
    layers.push_back(index);
    for (const Mode& mode : sea.layers[index].modes) {
      sums[is_firm(index) ? 0 : 1] +=
          mode.steepness * mode.amplitude * 2 * pi * std::hypot(mode.east, mode.north) / sea.tile.size;
    }
  }
  if (sums[0] > 1 && !settings.allow_folding) {
    fail_key("layers",
             "the Gerstner waves' steepness × amplitude × 2π ÷ wavelength adds up to {:.3g}, and above 1 the surface "
             "folds through itself; "
             "lower their steepness, or set allow_folding",
             sums[0]);
  }
  const double share = std::max(0.95 - sums[0], 0.0) / (sums[1] + 1e-30);
  for (const std::size_t index : layers) {
    if (share >= 1 || is_firm(index)) continue;
    for (Mode& mode : sea.layers[index].modes) mode.steepness *= static_cast<float>(share);
    if (const auto stated = std::get<GerstnerLayer>(settings.layers[index]).steepness) {
      sea.notes.push_back(fmt::format(
          "layers.{}: its steepness is lowered to {:.3g}, so that the surface cannot fold; allow_folding keeps it",
          index, *stated * share));
    }
  }
}

}  // namespace

double suitable_seconds(const SeaSettings& settings) {
  // With four periods of the main wave in a loop, its frequency is off by an eighth at most.
  const auto needed = Overloaded{
      [&](const SpectrumLayer& layer) {
        const double longest = std::min(settings.size, layer.band ? (*layer.band)[1] : settings.size);
        return 4 * 2 * pi / std::max(layer.peak_frequency(), layer.dispersion.frequency(2 * pi / longest));
      },
      [&](const SineLayer& layer) { return layer.count > 1 ? 4 * 2 * pi / layer.frequency(layer.wavelength) : 0; },
      [&](const ParticleLayer& layer) {
        return 3 * deep_period(layer.series.octave(0, {}, settings.size).wavelength());
      },
      [&](const CircularLayer& layer) {
        return 2 * pi / ring_wave(layer.centres.front(), layer, settings.size).second;
      }};
  double seconds = 0.1;
  for (const Layer& layer : settings.layers) seconds = std::max(seconds, std::visit(needed, layer));
  return std::min(loop_that_fits(settings, seconds, 0.4 * most_snap), 3600.0);
}

Sea fit_sea(const SeaSettings& settings, const Tile& tile, Random random) {
  require_spelled_waves_fit(settings, tile);
  Sea sea{tile, {}, {}};
  for (std::size_t index = 0; index < settings.layers.size(); ++index) {
    sea.layers.push_back(
        std::visit(Fitter(sea, index, random.stream(static_cast<int>(index))), settings.layers[index]));
    if (!sea.layers.back().modes.empty() && fft_radices(tile.resolution).empty()) {
      int next = tile.resolution;
      while (fft_radices(next).empty()) ++next;
      fail_key("resolution", "{} has a prime factor above {}, which the FFT does not take; {} works", tile.resolution,
               largest_prime, next);
    }
  }
  prevent_folding(settings, sea);
  return sea;
}

}  // namespace riffle::waves
