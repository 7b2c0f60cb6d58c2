#pragma once

#include "gpu/wave_stages.hpp"
#include "waves/sea.hpp"

namespace riffle {

class KeyedInteractions;

/// The sum of some layers of a sea, frame by frame. All their plane waves go through one transform.
class SeaMotion {
 public:
  SeaMotion(Compute& compute, std::span<const waves::FittedLayer> layers, const waves::Tile& tile, const Loop& loop,
            const KeyedInteractions* interactions = nullptr);

  [[nodiscard]] Image displacement(int frame) const;
  [[nodiscard]] waves::Derivatives slopes(const Image& displacement) const;
  [[nodiscard]] const Loop& loop() const { return loop_; }
  [[nodiscard]] int resolution() const { return tile_.resolution; }

 private:
  Compute& compute_;
  std::span<const waves::FittedLayer> layers_;
  waves::Tile tile_;
  Loop loop_;
  const KeyedInteractions* interactions_;
  std::optional<waves::Synthesis> synthesis_;
  std::string stage_name_;
};

/// Foam that builds, lingers and still loops.
class Whitecaps {
 public:
  Whitecaps(Compute& compute, const SeaMotion& motion, const waves::WhitecapSettings& settings);

  /// The foam's cover. Frames come in order, and may start over from 0.
  Plane next(int frame, const Plane& strain);

 private:
  void lead_in();

  Compute& compute_;
  const SeaMotion& motion_;
  waves::WhitecapStep step_;
  Plane before_first_;
  Plane gathered_;
};

}  // namespace riffle
