#pragma once

#include "core/grid.hpp"
#include "rain/splash.hpp"

namespace riffle::rain {

/// A square picture of a splash, seen from the south without perspective.
struct Framing {
  static constexpr float anchor = 0.2F;  // the impact's height in the picture; it is midway across

  int resolution;
  float size;       // m
  float elevation;  // of the camera, radians
  float seconds;    // by which all has faded out
};

/// A size that holds the crown and the jet.
float fitting_size(const Splash& splash);

namespace sprite {
/// The normal is in the picture's axes. Motion is in shares of the picture, and covers the whole of each path.
enum Channel { opacity, right, up, facing, motion_right, motion_down, channels };
}  // namespace sprite

/// At `time`, with the motion from there to `next_time`.
Image draw_splash(const Splash& splash, const Framing& framing, float time, float next_time);

/// Opacity and normal a share `blend` of the way from one sprite to the next, each moved along the first's motion.
Image blend_sprites(const Image& first, const Image& second, float blend);

}  // namespace riffle::rain
