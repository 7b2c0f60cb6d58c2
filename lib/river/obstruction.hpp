#pragma once

#include "river/obstacles.hpp"

// A depth-averaged flow has one layer, so solids must become a bed.
namespace riffle::river {

/// The columns of solids that hang clear of the bed, as a bridge's deck does.
class Overhangs {
 public:
  Overhangs() = default;
  /// Raises `bed` to the top of whatever stands on it. That includes a boulder's belly, up to `clearance` above the
  /// bed.
  Overhangs(const std::vector<Footprint>& footprints, float clearance, Plane& bed);

  [[nodiscard]] bool empty() const { return by_solid_.empty(); }

  /// Raises `bed` by as much of each overhang as lies under water, which leaves the flow the opening that it really
  /// has. Returns whether it raised any. With `is_last`, an overhang whose opening is under half of what the water
  /// still needs counts as a dam, and the others are left as they are.
  bool displace(const Plane& depth, bool is_last, Plane& bed);

  /// The same rise on another grid: `rise(cell)` is what `displace` made there.
  void follow(const std::function<float(Cell)>& rise, Plane& bed) const;

 private:
  struct Hanging {
    Column column;
    float displaced = 0;
  };
  std::vector<std::vector<Hanging>> by_solid_;
};

}  // namespace riffle::river
