#pragma once

#include <span>

#include "core/grid.hpp"
#include "core/placement.hpp"
#include "waves/dispersion.hpp"
#include "waves/tile.hpp"

namespace riffle::waves {

struct RingSource {
  Point position{};
  std::optional<double> frequency;
  std::optional<double> wavelength;
  std::optional<double> amplitude;
  std::optional<double> falloff;
  double phase = 0;

  void describe(Fields& fields);
};

struct CircularLayer {
  std::vector<RingSource> centres;
  double steepness = 0;
  Dispersion dispersion;

  void describe(Fields& fields);
};

/// Rings about one centre, in tiles. At the distance r, with ρ = √(r² + core²) − core to round the centre off and
/// θ = 2π(ρ/wavelength − cycles·t/seconds + phase), they lift the water by amplitude·e^(−ρ/falloff)·sin θ and move it
/// outward by steepness·(r/(ρ + core)) times the like cosine. The factor (1 − (ρ/reach)⁸)² ends them.
struct Rings {
  float east;
  float north;
  float wavelength;
  float falloff;
  float amplitude;  // m
  float steepness;
  float phase;
  int cycles;

  [[nodiscard]] float core() const { return wavelength / 4; }
  [[nodiscard]] float reach() const { return 6 * falloff; }
};

/// Adds the rings of this tile and of all its neighbours to a square image.
void add_rings(std::span<const Rings> rings, const Loop& loop, int frame, Image& displacement);

}  // namespace riffle::waves
