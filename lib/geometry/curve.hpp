#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/placement.hpp"

namespace riffle {

inline constexpr std::size_t most_curve_points = 2'000'000;

/// A point of a curve, with values that vary along it.
struct CurvePoint {
  Point position{};
  std::array<double, 3> values{};
  double distance = 0;  // along the curve, m
};

/// A smooth curve through `knots`, as points about `spacing(point)` apart. Values never overshoot those of the knots.
/// A last knot at the first one's position closes the curve smoothly. Successive knots must differ in position.
std::vector<CurvePoint> trace_curve(std::span<const CurvePoint> knots,
                                    const std::function<double(const CurvePoint&)>& spacing);

/// Where a point lies against the stretch between two points of a curve.
struct Nearest {
  double along;     // 0 at the first and 1 at the second, and beyond them past the ends
  double distance;  // m, to the stretch itself
  Point tangent;
};

inline double distance_between(Point a, Point b) {
  return std::sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]));
}

class Stretch {
 public:
  Stretch(Point from, Point to)
      : from_(from),
        length_(distance_between(from, to) + 1e-30),
        tangent_{(to[0] - from[0]) / length_, (to[1] - from[1]) / length_} {}

  [[nodiscard]] double length() const { return length_; }
  [[nodiscard]] Nearest nearest(Point point) const {
    const double ahead = (point[0] - from_[0]) * tangent_[0] + (point[1] - from_[1]) * tangent_[1];
    const double aside = (point[1] - from_[1]) * tangent_[0] - (point[0] - from_[0]) * tangent_[1];
    const double past = ahead < 0 ? ahead : ahead > length_ ? ahead - length_ : 0;
    return {ahead / length_, std::sqrt(aside * aside + past * past), tangent_};
  }

 private:
  Point from_;
  double length_;
  Point tangent_;
};

/// A stretch of curve that affects the cells within `reach` of it.
struct Brush {
  Point from;
  Point to;
  double reach;
};

/// Calls `paint(brush, y, first_x, last_x)` for each brush on each row that it may reach. Rows run in parallel, and
/// each takes its brushes in order.
void for_each_stroke(const Placement& place, std::span<const Brush> brushes,
                     const std::function<void(std::size_t, int, int, int)>& paint);

}  // namespace riffle
