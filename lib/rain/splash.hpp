#pragma once

#include <string_view>
#include <vector>

#include "core/math.hpp"
#include "core/random.hpp"
#include "rain/rain_model.hpp"

// One drop's splash, in metres from the point of impact and seconds from its moment.
namespace riffle::rain {

enum class Surface { puddle, ground };
constexpr std::array<std::string_view, 2> names(Surface /*surface*/) { return {"puddle", "ground"}; }

struct Strike {
  double diameter;  // mm
  double speed;     // m/s
  Surface surface;
  Vec2 wind;

  /// We^½·Re^¼. Below 57.7 a drop only spreads, and throws no droplets (Mundo, Sommerfeld and Tropea).
  [[nodiscard]] double splash_number() const;
};

/// A ball of water. The crown's rim, its fingers and the jet are strings of them.
struct Bead {
  Vec3 centre;
  float radius;  // 0 before it is born and after it is gone
};

/// A line up the crown's wall, from its foot to its rim.
struct Rib {
  Vec2 outward;
  float foot;  // radius
  Vec3 top;

  /// The wall leaves the water level, and curls outward again below the rim.
  [[nodiscard]] Vec3 at(float share) const {
    const float radius = foot * (1 + 0.3F * square(square(1 - share)) * (1 - share));
    const Vec3 upright{outward.x * radius, outward.y * radius, top.z * share};
    return upright + Vec3{top.x - outward.x * foot, top.y - outward.y * foot, 0} * square(share);
  }
};

class Splash {
 public:
  Splash(const Strike& strike, Random random);

  [[nodiscard]] float crown_height() const { return crown_height_; }
  [[nodiscard]] float crown_radius() const { return radius_ + flare_ * crown_height_; }
  [[nodiscard]] float crown_seconds() const { return tick_ * static_cast<float>(heights_.size() - 1); }
  [[nodiscard]] float jet_height() const { return square(jet_speed_) / (2 * jet_braking_); }
  [[nodiscard]] int droplets() const { return static_cast<int>(droplets_.size()); }
  /// Until the crown and the jet are down.
  [[nodiscard]] float seconds() const;

  /// At a share `turn` of the way round.
  [[nodiscard]] Rib rib(float turn, float time) const;
  /// The same beads in the same order at every time.
  [[nodiscard]] std::vector<Bead> beads(float time) const;

 private:
  struct Droplet {
    float birth;
    Bead bead;
    Vec3 velocity;
  };

  void raise_crown(double mass, double speed);
  void shed_droplets(int each);
  [[nodiscard]] float foot(float time) const;
  [[nodiscard]] float rim_height(float time) const;
  [[nodiscard]] Vec3 fingertip(int finger, float time) const;
  [[nodiscard]] Bead fly(const Droplet& droplet, float time) const;
  void add_crown(float time, std::vector<Bead>& beads) const;
  void add_jet(float time, std::vector<Bead>& beads) const;

  Strike strike_;
  Random random_;
  float radius_;     // that the crown's foot spreads to
  float spreading_;  // the time that it takes
  float flare_;      // how far the rim travels outward, over the crown's height
  float rim_radius_;
  int fingers_;
  float tick_ = 0;
  std::vector<float> heights_{0};  // of the rim, a tick apart
  float crown_height_ = 0;
  float jet_start_ = 0;
  float jet_speed_ = 0;
  float jet_braking_ = 1;
  std::vector<Droplet> droplets_;
};

}  // namespace riffle::rain
