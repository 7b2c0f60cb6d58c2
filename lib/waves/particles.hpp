#pragma once

#include <optional>
#include <vector>

#include "core/grid.hpp"
#include "core/random.hpp"
#include "core/vector.hpp"
#include "recipe/fields.hpp"

// Wave particles (Yuksel, House and Keyser 2007) in a tile that wraps and loops.
namespace riffle::waves {

/// One octave's own values. Those left out follow from the series.
struct OctaveSettings {
  std::optional<double> size;
  std::optional<double> amplitude;
  std::optional<double> speed;
  std::optional<double> sharpness;
  std::optional<double> standing;

  void describe(Fields& fields);
};

struct Octave {
  double size;       // m, of the square that `particles` of them fill
  double amplitude;  // m, root mean square
  double speed;      // m/s
  double sharpness;
  double standing;  // the share that neither travels nor fades
  int particles;
  Vec2 drift{};  // m/s, of them all

  /// The mean particle's diameter, m.
  [[nodiscard]] double wavelength() const;
  /// The share of it that a grid keeps: 1 with four cells to a wave, and 0 with two.
  [[nodiscard]] float band_limit(double cell_size) const {
    return smoothstep(2, 4, static_cast<float>(wavelength() / cell_size));
  }
};

/// A series of ever finer octaves.
struct OctaveSeries {
  std::optional<double> size;
  double size_ratio = 2.3;
  std::optional<double> amplitude;
  double roughness = 0.9;
  double speed = 1;
  double sharpness = 1;
  int particles = 300;

  void describe(Fields& fields);
  [[nodiscard]] Octave octave(int index, const OctaveSettings& own, double default_size) const;
};

/// Lengths are in tiles, and time in loops.
struct Particle {
  Vec2 centre;  // in mid-life
  Vec2 travel;  // in one life
  float radius;
  float height;
  float birth;  // negative for a particle that stands
};

/// A particle at one moment; `height` is in metres.
struct Bump {
  Vec2 centre;
  float radius;
  float height;
};

/// The particles of one octave in a tile `tile_size` metres wide. Each lives for one loop, fading in and out, so the
/// tile loops at any speed.
class ParticleTile {
 public:
  ParticleTile(const Octave& octave, double tile_size, double loop_seconds, Random random);

  /// What turns the particles at a moment into metres.
  struct Levelling {
    float gain;
    float mean;  // to subtract from the height
  };

  /// Holds the mean height at 0 and the root mean square at the octave's amplitude, so the tile never pulses.
  [[nodiscard]] Levelling levelling(float phase) const;
  [[nodiscard]] std::vector<Bump> bumps(float phase, float gain) const;

  /// Adds the displacement east, north and up at `phase` of the loop to a square image.
  void add_to(Image& displacement, float phase) const;

  [[nodiscard]] const std::vector<Particle>& particles() const { return particles_; }
  [[nodiscard]] float sharpness() const { return sharpness_; }

 private:
  std::vector<Particle> particles_;
  float amplitude_;
  float sharpness_;
};

/// Adds each bump, which is less than a tile across, to a square, wrapping image, less `mean` in height. With s the
/// distance over the radius and W = ½(1 + cos πs), a bump raises the water by height·W and draws it inward by
/// sharpness·sin(πs)·height·W.
void splat_bumps(const std::vector<Bump>& bumps, float sharpness, float mean, Image& displacement);

}  // namespace riffle::waves
