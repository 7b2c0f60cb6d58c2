#pragma once

#include "preview/land.hpp"
#include "preview/view.hpp"
#include "river/model.hpp"

namespace riffle::preview {

/// A river in its terrain, seen through one view. All that stands still is worked out once.
class RiverScene {
 public:
  RiverScene(const river::Model& model, const Land& land, const Daylight& daylight, const Plane& lace, View view);

  /// The waves are those of the bake: the same tiles, maps and advection, at the picture's fineness.
  [[nodiscard]] Picture render(int frame, int frames) const;

 private:
  /// What lies at one point of the view's fan.
  struct Still {
    Colour land;
    float ground;
    float level;  // of the water; far below the ground where it is dry
    float foam;
    float sunlit;
    float open;
    float skyline;  // how steeply the land beyond rises, as seen in the water
    float haze;
  };

  /// How the eye meets the water at a point.
  struct Glance {
    Vec3 normal, reflected;
    float facing;
    float elevation;
  };

  void sample_point(const Land& land, int column, int row);
  void find_skylines();
  [[nodiscard]] float depth_at(const Image& waves, int column, int row) const {
    return still_(column, row).level + waves[2](column, row) - still_(column, row).ground;
  }
  [[nodiscard]] Glance glance_at(const Image& waves, int column, int row) const;
  [[nodiscard]] Spot shade(const Image& waves, const Plane& lace, const Glance& glance, int column, int row) const;
  void shade_row(const Image& waves, const Plane& lace, int row, Spot* spots) const;

  const river::Model& model_;
  const Daylight& daylight_;
  Image lace_;
  View view_;
  Grid<Still> still_;
  Image position_;
  Image flow_;
  Image modulation_;
  Image weights_;  // of each octave, of a finer copy of the last, and of the lace
};

}  // namespace riffle::preview
