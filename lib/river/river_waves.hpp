#pragma once

#include "core/loop.hpp"
#include "river/water.hpp"
#include "waves/advection.hpp"
#include "waves/particles.hpp"

namespace riffle::river {

inline constexpr int octave_count = 4;

struct RiverOctaveSettings {
  waves::OctaveSettings wave;
  std::optional<double> scroll;
  std::optional<double> period;

  void describe(Fields& fields);
};

struct WaveSettings {
  waves::OctaveSeries series{.size = {}, .amplitude = {}, .speed = 0.3};
  std::vector<RiverOctaveSettings> octaves = std::vector<RiverOctaveSettings>(octave_count);

  void describe(Fields& fields);
};

/// One octave of a river's waves, and how the flow carries it.
struct RiverOctave {
  waves::Octave wave;
  waves::ParticleTile tile;
  double scroll;
  int cycles;  // of its two phases in one loop

  /// At a frame of `loop`, with `image` as its tile.
  [[nodiscard]] waves::AdvectedLayer layer(const Image& image, const Plane& weight, float gain, const Loop& loop,
                                           int frame) const;
};

/// The default size suits a river that carries `discharge`.
std::vector<RiverOctave> make_octaves(const WaveSettings& settings, double discharge, double loop_seconds,
                                      Random random);

}  // namespace riffle::river
