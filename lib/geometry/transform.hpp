#pragma once

#include <array>

#include "core/engine_space.hpp"

namespace riffle {

using Triple = std::array<double, 3>;

/// An affine map. Eigen does the work, in one source file.
struct Transform {
  std::array<double, 12> columns{1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};  // the images of x, y, z, and of the origin

  static Transform translation(const Triple& offset);
  static Transform scaling(const Triple& factors);
  /// About x (0), y (1) or z (2), turning the next axis towards the one after it.
  static Transform rotation(int axis, double degrees);
  /// From x, y, z, w, which need not have unit length.
  static Transform quaternion(const std::array<double, 4>& xyzw);
  /// From an engine's axes and units to east, north and up in metres.
  static Transform from(Space space);

  [[nodiscard]] Transform inverse() const;
  /// `first` is applied first.
  [[nodiscard]] Transform operator*(const Transform& first) const;

  [[nodiscard]] Triple direction(const Triple& vector) const {
    const auto row = [&](int at) {
      return columns[at] * vector[0] + columns[3 + at] * vector[1] + columns[6 + at] * vector[2];
    };
    return {row(0), row(1), row(2)};
  }
  [[nodiscard]] Triple operator()(const Triple& point) const {
    const Triple turned = direction(point);
    return {turned[0] + columns[9], turned[1] + columns[10], turned[2] + columns[11]};
  }
};

/// An axis-aligned box, empty at first.
struct Bounds {
  Triple low{1e300, 1e300, 1e300};
  Triple high{-1e300, -1e300, -1e300};

  void add(const Triple& point) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = point[axis] < low[axis] ? point[axis] : low[axis];
      high[axis] = point[axis] > high[axis] ? point[axis] : high[axis];
    }
  }
  void add(const Bounds& other) {
    if (!other.empty()) add(other.low), add(other.high);
  }
  [[nodiscard]] bool empty() const { return low[0] > high[0]; }
  [[nodiscard]] double size(int axis) const { return high[axis] - low[axis]; }
  [[nodiscard]] Triple corner(unsigned index) const {
    return {((index & 1U) != 0 ? high : low)[0], ((index & 2U) != 0 ? high : low)[1],
            ((index & 4U) != 0 ? high : low)[2]};
  }
};

template <class Points>
Bounds bounds_of(const Points& points, const Transform& transform = {}) {
  Bounds bounds;
  for (const Triple& point : points) bounds.add(transform(point));
  return bounds;
}

}  // namespace riffle
