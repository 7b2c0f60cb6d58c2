#pragma once

#include "preview/picture.hpp"

namespace riffle::preview {

/// A sun and a partly cloudy sky.
class Daylight {
 public:
  /// `towards_sun` is of unit length.
  explicit Daylight(Vec3 towards_sun);

  static constexpr Colour sun_colour{1.25F, 1.13F, 0.94F};
  static constexpr Colour sky_light{0.27F, 0.35F, 0.47F};
  static constexpr Colour haze{0.62F, 0.72F, 0.82F};

  [[nodiscard]] Vec3 sun() const { return sun_; }

  /// Without the sun's disc. Below the horizon it is as at the horizon.
  [[nodiscard]] Colour sky(Vec3 direction) const {
    const float scale = 0.5F * sky_size / (1 + std::max(direction.z, 0.0F));
    return sample(sky_, direction.x * scale + 0.5F * sky_size, direction.y * scale + 0.5F * sky_size);
  }

  /// On a matte surface; `sunlit` and `open` are the shares of the sun and the sky that reach it.
  [[nodiscard]] Colour diffuse(Vec3 normal, float sunlit, float open) const {
    return sun_colour * (sunlit * std::max(dot(normal, sun_), 0.0F)) + sky_light * (open * (0.62F + 0.38F * normal.z));
  }

  /// The sun's image in water along `reflected`, spread over about `blur` radians.
  [[nodiscard]] Colour glint(Vec3 reflected, float blur) const {
    const float away = 2 * (1 - dot(reflected, sun_)) / square(blur);
    return sun_colour * (1 / (square(blur) * square(1 + away)));
  }

 private:
  static constexpr int sky_size = 384;

  Vec3 sun_;
  Picture sky_;  // a stereographic map
};

/// Water's reflectance at the angle whose cosine is given (Schlick).
inline float fresnel(float cosine) {
  const float grazing = 1 - saturate(cosine);
  return 0.02F + 0.98F * square(square(grazing)) * grazing;
}

}  // namespace riffle::preview
