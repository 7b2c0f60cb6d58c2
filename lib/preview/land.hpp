#pragma once

#include "core/placement.hpp"
#include "preview/daylight.hpp"

namespace riffle::preview {

/// Terrain and rocks under daylight. Positions are metres from the origin of the river's maps.
class Land {
 public:
  /// `ground` and `bed`, which has the rocks, lie at `place`. `scale` is the size of a cobble's neighbourhood, m.
  Land(const Placement& place, Plane ground, Plane bed, const Daylight& daylight, float scale);

  struct Point {
    float elevation;
    Colour colour;
    float sunlit;
    float open;
  };

  /// Gravel under and beside water at `water_level`, and grass above. `blur` is the distance between samples, m.
  [[nodiscard]] Point at(Vec2 position, float water_level, float nearness_to_water, float blur) const;

 private:
  struct Material {
    Colour albedo;
    Vec2 tilt;
  };

  [[nodiscard]] Material gravel(Vec2 position, float blur) const;
  [[nodiscard]] Material grass(Vec2 position, float blur) const;
  [[nodiscard]] Material rock(Vec2 position, float elevation, Vec2 slope) const;
  void light();

  Placement place_;
  Plane ground_;
  Plane bed_;
  Grid<Vec2> slope_;
  Grid<Vec2> light_;  // the shares of the sun and of the sky, on a grid of half the fineness
  const Daylight& daylight_;
  float scale_;
};

}  // namespace riffle::preview
