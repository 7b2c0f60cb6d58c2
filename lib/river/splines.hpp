#pragma once

#include "geometry/curve.hpp"
#include "recipe/fields.hpp"

namespace riffle::river {

struct SplinePoint {
  Point position{};
  std::optional<double> elevation;
  std::optional<double> width;
  std::optional<double> depth;

  void describe(Fields& fields);
};

struct Spline {
  std::vector<SplinePoint> points;
  double width = 6;
  std::optional<double> depth;
  std::optional<double> discharge;
  std::optional<bool> levees;

  void describe(Fields& fields);
};

/// A spline as traced, with its place in the network.
struct Channel {
  enum Value { level, half_width, depth };  // of a point's `values`

  std::vector<CurvePoint> points;
  double discharge = 0;
  bool is_head = false;   // it starts on its own, and not from other water
  bool is_mouth = false;  // it ends likewise
  bool has_levees = true;

  [[nodiscard]] bool is_loop() const {
    return distance_between(points.front().position, points.back().position) < 1e-6;
  }
  /// Of the parabolic section, m².
  static double area_at(const CurvePoint& point) { return 4.0 / 3 * point.values[half_width] * point.values[depth]; }
};

/// The ground's elevation at a point, where there is any.
using GroundProbe = std::function<std::optional<double>(Point)>;

/// A point without an elevation takes that of the water that it joins, or else sits just under the ground.
std::vector<Channel> trace_channels(const std::vector<Spline>& splines, const GroundProbe& ground);

/// The water that the heads bring, or that circles in a loop, m³/s.
double total_discharge(const std::vector<Channel>& channels);

}  // namespace riffle::river
