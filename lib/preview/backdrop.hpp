#pragma once

#include "core/random.hpp"
#include "preview/picture.hpp"

namespace riffle::preview {

/// What lies beyond a window, by direction: x to the right and y up, as tangents.
class Backdrop {
 public:
  /// Half of the camera's field.
  static constexpr Vec2 field{0.4F, 0.225F};

  /// A street at dusk. `blur` is the width of a point's image, as a share of the field's width.
  static Backdrop street(Random random, float blur);
  /// A picture that fills the field, and is mirrored beyond it.
  static Backdrop of_picture(const Picture& picture, float blur);

  /// Through flat glass, with the camera focused on the pane.
  [[nodiscard]] Colour blurred(Vec2 direction) const { return blurred_.at(direction); }
  /// Through a drop, whose tiny image lies close to the pane and so is nearly sharp.
  [[nodiscard]] Colour sharp(Vec2 direction) const { return sharp_.at(direction); }
  /// Scattered by fogged glass.
  [[nodiscard]] Colour glow(Vec2 direction) const { return glow_.at(direction); }

 private:
  /// A picture over the directions within ±`half`.
  struct Layer {
    Layer() = default;
    /// Each texel is the mean of `light` over a disc of `radius`.
    template <class Light>
    Layer(Vec2 half_size, int width, float radius, int taps, const Light& light);

    [[nodiscard]] Colour at(Vec2 direction) const {
      return sample(picture, (direction.x + half.x) * per_unit - 0.5F, (direction.y + half.y) * per_unit - 0.5F);
    }
    void add_disc(Vec2 centre, float radius, Colour colour);

    Vec2 half;
    float per_unit = 1;
    Picture picture;
  };

  void spread_glow();

  Layer blurred_;
  Layer sharp_;
  Layer glow_;
};

}  // namespace riffle::preview
