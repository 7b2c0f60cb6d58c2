#pragma once

#include <optional>

#include "core/grid.hpp"
#include "core/random.hpp"
#include "rain/rain_model.hpp"

// A library of rain streaks in the manner of Garg and Nayar. Angles are in the frame of the falling drop, whose up is
// against its velocity.
namespace riffle::rain {

/// How many of each there are. Lights' elevations run evenly from −90° to 90°, their azimuths from 0° (on the
/// camera's side) by its right to 180°, and the camera's elevations from 0° to `steepest_view`.
struct StreakIndex {
  static constexpr double steepest_view = 80;

  int elevations = 7;
  int azimuths = 7;
  int views = 3;
  int variants = 4;

  [[nodiscard]] int lights() const { return elevations * azimuths; }
  [[nodiscard]] int drops() const { return views * variants; }
  [[nodiscard]] double elevation(int index) const { return -90 + 180.0 * index / (elevations - 1); }
  [[nodiscard]] double azimuth(int index) const { return 180.0 * index / (azimuths - 1); }
  [[nodiscard]] double view(int index) const { return steepest_view * index / std::max(views - 1, 1); }
};

struct StreakSettings {
  StreakIndex index;
  std::optional<double> diameter;
  double exposure = 1.0 / 60;
  int width = 16;
  double light_radius = 14;

  void describe(Fields& fields);
};

/// A texel is the radiance to be multiplied by the quad's opacity. A drop falls from the top of its streak.
struct StreakLibrary {
  StreakIndex index;
  Image lit;      // by view, variant, elevation and azimuth; for a light that gives the drop an irradiance of 1
  Image ambient;  // by view and variant; under a sky of radiance 1, over black ground
};

/// Of a drop's mode of order 2 (oblate to prolate) or 3 (transverse), Hz (Rayleigh).
double oscillation_frequency(double diameter, int order);

/// `settings.diameter` must be set. `length` is in texels.
StreakLibrary render_streaks(const StreakSettings& settings, const Weather& weather, int length, Random random);

/// The cells of a library that make up one drop's streak under one light, or under the sky.
class StreakBlend {
 public:
  /// The directions are of unit length.
  StreakBlend(const StreakLibrary& library, int variant, Vec3 fall, Vec3 to_eye, std::optional<Vec3> to_light);

  /// `across` runs from 0 at the left to 1, and `along` from 0 at the tail to 1 at the head.
  [[nodiscard]] float operator()(float across, float along) const;

 private:
  std::array<const Plane*, 8> cells_{};
  std::array<float, 8> weights_{};
  int count_ = 0;
  bool is_mirrored_ = false;
  bool is_from_below_;
};

}  // namespace riffle::rain
