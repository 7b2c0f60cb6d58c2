#pragma once

#include <array>
#include <cmath>
#include <cstddef>

namespace riffle {

using Point = std::array<double, 2>;  // east, north, m

/// Where a grid of square cells lies in the world.
struct Placement {
  Point origin{};  // the south-west corner
  double cell_size = 1;
  int width = 0;
  int height = 0;

  bool operator==(const Placement&) const = default;

  [[nodiscard]] std::size_t cells() const { return static_cast<std::size_t>(width) * static_cast<std::size_t>(height); }
  [[nodiscard]] Point centre(double x, double y) const {
    return {origin[0] + (x + 0.5) * cell_size, origin[1] + (y + 0.5) * cell_size};
  }
  /// The inverse of `centre`.
  [[nodiscard]] Point to_cells(Point world) const {
    return {(world[0] - origin[0]) / cell_size - 0.5, (world[1] - origin[1]) / cell_size - 0.5};
  }
  [[nodiscard]] Point far_corner() const { return {origin[0] + width * cell_size, origin[1] + height * cell_size}; }
  [[nodiscard]] bool contains(Point world) const {
    const Point far = far_corner();
    return world[0] >= origin[0] && world[1] >= origin[1] && world[0] <= far[0] && world[1] <= far[1];
  }
};

}  // namespace riffle
