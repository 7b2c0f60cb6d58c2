#pragma once

#include <vector>

#include "core/random.hpp"
#include "waves/dispersion.hpp"
#include "waves/tile.hpp"

namespace riffle::waves {

/// A wave as asked for, before it is fitted to a tile and a loop.
struct Wish {
  double wavelength;
  double direction;  // radians
  double amplitude;
  double phase;  // turns
};

/// One plane wave, or a set generated around one.
struct SineLayer {
  double wavelength = 8;
  std::optional<double> amplitude;
  double direction = 0;
  double phase = 0;
  std::optional<double> period;
  int count = 1;
  double spread = 35;
  Dispersion dispersion;

  void describe(Fields& fields);
  [[nodiscard]] std::vector<Wish> wishes(Random random) const;
  /// Radians per second, of a wave of this layer with the given length.
  [[nodiscard]] double frequency(double length) const {
    return period ? 2 * pi / *period : dispersion.frequency(2 * pi / length);
  }

 protected:
  void describe_waves(Fields& fields);
};

struct GerstnerLayer : SineLayer {
  std::optional<double> steepness;

  void describe(Fields& fields);
};

/// The nearest wave that tiles and loops, and how far it is from the wish, as shares.
struct Fit {
  Mode mode;
  double vector_snap;
  double frequency_snap;
  double frequency;  // radians per second, before that snap
};

Fit fit(const SineLayer& layer, const Wish& wish, const Tile& tile);

}  // namespace riffle::waves
