#pragma once

#include <string>

#include "waves/sea_settings.hpp"

namespace riffle::waves {

/// One layer fitted to a tile and a loop, with what that cost.
struct FittedLayer {
  std::string type;
  std::vector<Mode> modes;
  std::vector<ParticleTile> particles;
  std::vector<Rings> rings;
  double variance = 0;           // of the height, m²; rings are not counted
  double vector_snap = 0;        // the largest, as a share; 0 where the layer has no wave vectors of its own
  double frequency_snap = 0;     // the largest, or for a spectrum the mean by energy
  double highest_frequency = 0;  // Hz
};

struct Sea {
  Tile tile;
  std::vector<FittedLayer> layers;
  std::vector<std::string> notes;
};

/// A loop that holds the spelled-out waves closely, and several periods of the others.
double suitable_seconds(const SeaSettings& settings);

/// Throws where a wave that was spelled out does not fit, with a size or a loop that does.
Sea fit_sea(const SeaSettings& settings, const Tile& tile, Random random);

}  // namespace riffle::waves
