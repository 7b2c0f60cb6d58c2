#pragma once

#include "waves/circular.hpp"
#include "waves/directional.hpp"
#include "waves/particles.hpp"
#include "waves/spectrum.hpp"

namespace riffle::waves {

struct SeaOctaveSettings {
  OctaveSettings wave;
  double scroll = 0;
  double direction = 0;

  void describe(Fields& fields);
};

struct ParticleLayer {
  OctaveSeries series;
  std::variant<int, std::vector<SeaOctaveSettings>> octaves = 4;

  void describe(Fields& fields);
  /// By default the first octave fills the tile.
  [[nodiscard]] std::vector<Octave> resolve(double tile_size) const;
};

using Layer = std::variant<SpectrumLayer, ParticleLayer, SineLayer, GerstnerLayer, CircularLayer>;

struct SeaSettings {
  double size = 64;
  std::vector<Layer> layers{SpectrumLayer{}};
  bool allow_folding = false;

  void describe(Fields& fields);
};

}  // namespace riffle::waves
