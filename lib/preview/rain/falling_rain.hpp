#pragma once

#include "preview/rain/alley.hpp"
#include "rain/rainfall.hpp"
#include "rain/streaks.hpp"

namespace riffle::preview {

/// Rain as a game draws it: quads from the particles, lit by the alley's lamps through a streak library.
struct FallingRain {
  const std::vector<RainDrop>& drops;
  RainVolume volume;
  const rain::StreakLibrary& library;
  float exposure;  // s
  float gain;      // it stands in for the smaller drops that the budget left out

  void draw(const Pinhole& camera, float phase, Picture& picture) const;
};

/// Adds a tile of distant rain, `tiles` of them to the picture's height.
void draw_sheet(const Plane& sheet, float tiles, Picture& picture);

/// The cover map from above, lit and tinted by height, with a dot at each impact.
Picture draw_cover(const Plane& cover, float cell_size, const std::vector<rain::Impact>& impacts);

/// The level view: light elevations run up and azimuths across, each with its first variants side by side.
Picture draw_streak_chart(const rain::StreakLibrary& library);

}  // namespace riffle::preview
