#pragma once

#include <array>
#include <cstddef>
#include <span>

// Draws a `rainfall` bake. Vectors are east, north and up, in metres from the bake's origin and datum.
namespace riffle {

/// One record of `drops.bin`. A drop lives for one loop, and then starts again.
struct RainDrop {
  std::array<float, 3> start;
  float diameter;  // m
  std::array<float, 3> velocity;
  float phase;  // how far through its life it is when the loop begins, from 0 to 1
};

/// The `volume` of the manifest.
struct RainVolume {
  float clip_radius = 10;
  float near_clip = 0.3F;
  float height = 10;
  float loop_seconds = 4;
};

struct RainCamera {
  std::array<float, 3> eye{};
  std::array<float, 3> velocity{};
  float phase = 0;             // of the loop, from 0 to 1
  float exposure = 1.0F / 60;  // s
  float pixel_angle = 0.001F;  // radians; no quad is thinner, and a widened one is fainter
};

/// The `cover` map: the highest surface over each cell. Its edges carry on outward.
struct RainCover {
  const float* heights = nullptr;  // the south row first; null for no ground at all
  int width = 0;
  int height = 0;
  std::ptrdiff_t stride = 0;  // floats from one row to the next
  float cell_size = 1;
};

struct RainVertex {
  std::array<float, 3> position;
  float opacity;  // 0 for a drop that is clipped or under cover
};

/// Moves the drops to `camera.phase`, wraps them around the eye, and writes four vertices for each, in the order of a
/// triangle strip: the head's left and right, then the tail's. Throws unless `vertices` has just that many.
void expand_rain(std::span<const RainDrop> drops, const RainVolume& volume, const RainCamera& camera,
                 const RainCover& cover, std::span<RainVertex> vertices);

}  // namespace riffle
