#pragma once

#include "preview/rain/alley.hpp"

namespace riffle::preview {

/// The alley through one camera, with a ground whose material can change from frame to frame.
class StreetView {
 public:
  StreetView(const Alley& alley, const Pinhole& camera);

  [[nodiscard]] const Pinhole& camera() const { return camera_; }

  /// A tile, `size` metres wide, as each pixel of the ground sees it. The result ends at the horizon.
  [[nodiscard]] Image drape(const Image& tile, float size) const;

  /// `wet` is a draped material of rain/wetting.hpp.
  [[nodiscard]] Picture shade(const Image& wet) const;

 private:
  struct Pixel {
    Vec3 to_eye;
    Colour light;  // on the ground
    Colour added;  // all that there is where no ground shows
    float ground;  // the share of the ground's light that arrives
  };

  const Alley& alley_;
  Pinhole camera_;
  int ground_rows_ = 0;
  Grid<Pixel> pixels_;
};

/// A dry material of rain/wetting.hpp that tiles, for a patch of road `asphalt_size` metres wide.
Image make_asphalt(int resolution);
inline constexpr float asphalt_size = 1.5F;

}  // namespace riffle::preview
