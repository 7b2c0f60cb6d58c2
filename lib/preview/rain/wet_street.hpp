#pragma once

#include "preview/rain/street_view.hpp"
#include "rain/wetting.hpp"

namespace riffle::preview {

/// A dry material and a flood map, each tiling the alley's ground at its own width in metres.
struct Paving {
  const Image& dry;
  float dry_size;
  const rain::FloodMap& flood;
  float flood_size;
};

class WetStreet {
 public:
  WetStreet(const Alley& alley, const Pinhole& camera, const Paving& paving);

  /// `ripples` is a tile of normals, `ripple_size` metres wide, or empty for still water.
  [[nodiscard]] Picture draw(rain::Moment moment, const Image& ripples = {}, float ripple_size = 1) const;

 private:
  StreetView view_;
  Image dry_;
  rain::FloodMap flood_;
};

/// The ground of the previews that bring none of their own: asphalt, with a broad puddle north of the origin.
class StockPaving {
 public:
  static constexpr float deepest = 0.01F;  // m

  /// `flooding` is about the share of the road that is under water.
  explicit StockPaving(float flooding);

  [[nodiscard]] Paving paving() const { return {asphalt_, asphalt_size, flood_, size}; }

 private:
  static constexpr float size = 7;

  Image asphalt_;
  rain::FloodMap flood_;
};

}  // namespace riffle::preview
