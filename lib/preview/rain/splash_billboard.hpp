#pragma once

#include "preview/rain/alley.hpp"
#include "rain/splash_sprite.hpp"

namespace riffle::preview {

struct Billboard {
  const rain::Splash* splash;
  Vec3 place;  // on the ground
  float time;
};

/// Draws splashes, the farthest first, as lit sprites over their own reflections. Each sprite has the picture's own
/// resolution, and the size and length of `framing`.
void draw_billboards(const Alley& alley, const Pinhole& camera, const std::vector<Billboard>& billboards,
                     const rain::Framing& framing, Picture& picture);

}  // namespace riffle::preview
