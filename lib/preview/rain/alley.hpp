#pragma once

#include <array>

#include "preview/picture.hpp"

// The set of the rain previews: a lamp-lit alley at dusk that runs north.
namespace riffle::preview {

/// A camera without roll that looks north. Row 0 is the bottom.
class Pinhole {
 public:
  /// `pitch` is upward and `field` is across the picture, both in degrees.
  Pinhole(Vec3 eye, double pitch, double field, int width, int height);

  [[nodiscard]] Vec3 eye() const { return eye_; }
  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] float pixel_angle() const { return 1 / focal_length_; }

  /// Not of unit length: it advances by 1 along the axis.
  [[nodiscard]] Vec3 ray(int x, int y) const {
    return forward_ + Vec3{(static_cast<float>(x) - middle_.x) / focal_length_, 0, 0} +
           up_ * ((static_cast<float>(y) - middle_.y) / focal_length_);
  }
  /// The pixel, and in z the distance along the axis.
  [[nodiscard]] Vec3 project(Vec3 point) const {
    const Vec3 offset = point - eye_;
    const float depth = dot(offset, forward_);
    return {middle_.x + offset.x * focal_length_ / depth, middle_.y + dot(offset, up_) * focal_length_ / depth, depth};
  }

 private:
  Vec3 eye_;
  Vec3 forward_;
  Vec3 up_;
  int width_;
  int height_;
  Vec2 middle_;
  float focal_length_;
};

struct Lamp {
  Vec3 position;
  Colour intensity;
};

class Alley {
 public:
  static constexpr float half_width = 3.5F;
  static constexpr float globe_radius = 0.17F;
  static constexpr Colour sky_light{0.10F, 0.14F, 0.22F};
  static constexpr std::array<Lamp, 3> lamps{{{{1.5F, 7.5F, 3.3F}, {13, 7.6F, 3.1F}},
                                              {{-2.2F, 15, 3.3F}, {13, 7.6F, 3.1F}},
                                              {{2.2F, 26, 3.3F}, {13, 7.6F, 3.1F}}}};

  Alley();

  /// Walls and sky. `way` is of unit length, here and below.
  [[nodiscard]] static Colour backdrop(Vec3 from, Vec3 way);
  /// `behind`, which is `distance` away, seen through wet air and past the lamps.
  [[nodiscard]] static Colour through_air(Colour behind, Vec3 from, Vec3 way, float distance);
  /// On level ground, over π.
  [[nodiscard]] static Colour ground_light(Vec3 point);

  /// Walls and sky from a map, blurred by `roughness`.
  [[nodiscard]] Colour reflection(Vec3 from, Vec3 way, float roughness) const;
  /// The lamps' highlights, before Fresnel's factor.
  [[nodiscard]] static Colour glints(Vec3 point, Vec3 to_eye, Vec3 normal, float roughness);

 private:
  Picture sharp_;
  Picture blurred_;
};

}  // namespace riffle::preview
