#pragma once

#include "river/conserve.hpp"
#include "river/splines.hpp"

// Splines laid on a grid: the bed that they carve, and the water that they draw.
namespace riffle::river {

class Channels {
 public:
  /// `ground` says how far each bank must reach to meet it.
  Channels(std::vector<Channel> channels, double bank_slope, const GroundProbe& ground);

  /// A grid that holds the channels and their banks, and that their ends run off.
  [[nodiscard]] Placement surround(std::optional<double> cell_size) const;
  [[nodiscard]] double lowest_bed() const;
  [[nodiscard]] double narrowest() const;
  [[nodiscard]] double discharge() const { return total_discharge(channels_); }

  /// Gentle ground a little above the water, for channels that have no terrain. It is not carved yet.
  [[nodiscard]] Plane make_ground(const Placement& place, double datum) const;

  /// Cuts the channels and their banks, and raises levees where the ground lies below the water.
  void carve(const Placement& place, double datum, Plane& ground) const;

  /// Water that follows the channels over `bed`, conserved, and going round whatever stands out of it. Refuses a
  /// channel that cannot carry its discharge.
  [[nodiscard]] Sheet draw(const Placement& place, double datum, const Plane& bed) const;

 private:
  struct Blend;
  [[nodiscard]] Grid<Blend> blend(const Placement& place, double datum, bool with_banks) const;
  [[nodiscard]] std::vector<Role> roles_on(const Placement& place) const;
  void require_resolved(const Placement& place) const;
  void require_wet_heads(const Sheet& sheet, const Grid<Blend>& blends, const std::vector<Role>& roles) const;
  void require_way_out(const ClosedWater& water, const Grid<Blend>& blends) const;

  std::vector<Channel> channels_;
  double bank_slope_;
  std::vector<Brush> brushes_;                                  // each stretch, with its banks
  std::vector<std::pair<std::size_t, std::size_t>> stretches_;  // a brush's channel, and its first point there
};

}  // namespace riffle::river
