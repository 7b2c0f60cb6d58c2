#pragma once

#include "core/loop.hpp"
#include "core/math.hpp"

namespace riffle::waves {

/// The square that a sea repeats in, and the time that it repeats in.
struct Tile {
  double size;  // m
  int resolution;
  double seconds;

  [[nodiscard]] double cell_size() const { return size / resolution; }
  /// Waves keep four texels to their length, so this many fit.
  [[nodiscard]] int most_waves() const { return resolution / 4; }
  /// The whole number of periods in one loop that is nearest to a frequency in radians per second.
  [[nodiscard]] int cycles(double frequency) const {
    return static_cast<int>(std::clamp(std::round(frequency * seconds / (2 * pi)), 1.0, 1e6));
  }
};

/// A plane wave that fits the tile. With θ = 2π((east·x + north·y)/size − cycles·t/seconds + phase), it lifts the water
/// by amplitude·sin θ and moves it along its heading by steepness·amplitude·cos θ.
struct Mode {
  int east;
  int north;
  int cycles;
  float amplitude;
  float phase;  // turns
  float steepness;
};

/// How far through its own period something that repeats `cycles` times a loop is, in turns.
inline float turns_at(int cycles, const Loop& loop, int frame) {
  return static_cast<float>(static_cast<double>(std::int64_t{cycles} * frame % loop.frames) / loop.frames);
}

}  // namespace riffle::waves
