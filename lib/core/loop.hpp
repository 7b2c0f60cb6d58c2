#pragma once

namespace riffle {

/// Frames 0 to `frames` − 1 of a motion that repeats; the next would be frame 0 again.
struct Loop {
  double seconds = 1;
  int frames = 1;

  /// How far through the loop a frame is, from 0 to 1.
  [[nodiscard]] float phase(int frame) const { return static_cast<float>(static_cast<double>(frame) / frames); }
};

}  // namespace riffle
