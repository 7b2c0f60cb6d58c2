#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "geometry/transform.hpp"

namespace riffle {

/// The whole numbers in [from, to), within [0, count).
inline std::pair<int, int> covered(double from, double to, int count) {
  const auto first_at = [&](double value) { return static_cast<int>(std::clamp(std::ceil(value), 0.0, 1.0 * count)); };
  return {first_at(from), first_at(to)};
}

/// Calls `hit(x, y, z, face)` at each whole x and y of a grid that lies inside a face, by the even-odd rule. Half-open
/// intervals give a point on a shared edge to one face only.
template <class Hit>
void scan_faces(const std::vector<std::vector<int>>& faces, const std::vector<Triple>& points, int width, int height,
                const Hit& hit) {
  const auto is_south_of = [&](int a, int b) { return points[a][1] < points[b][1]; };
  std::vector<int> next_row(points.size());  // the first at or above each point
  std::ranges::transform(points, next_row.begin(),
                         [&](const Triple& at) { return covered(at[1], at[1], height).first; });
  std::vector<std::pair<double, double>> crossings;  // x and z
  for (std::size_t index = 0; index < faces.size(); ++index) {
    const std::vector<int>& face = faces[index];
    int first_row = height;
    int last_row = 0;
    for (const int point : face)
      first_row = std::min(first_row, next_row[point]), last_row = std::max(last_row, next_row[point]);
    for (int y = first_row; y < last_row; ++y) {
      crossings.clear();
      for (int before = face.back(); const int corner : face) {
        const auto [lower, upper] = std::minmax({std::exchange(before, corner), corner}, is_south_of);
        const Triple& low = points[lower];
        const Triple& high = points[upper];
        if (y < low[1] || y >= high[1]) continue;
        const double along = (y - low[1]) / (high[1] - low[1]);
        crossings.emplace_back(low[0] + (high[0] - low[0]) * along, low[2] + (high[2] - low[2]) * along);
      }
      std::ranges::sort(crossings);
      for (std::size_t pair = 0; pair + 1 < crossings.size(); pair += 2) {
        const auto [west, west_z] = crossings[pair];
        const auto [east, east_z] = crossings[pair + 1];
        const auto [first, last] = covered(west, east, width);
        for (int x = first; x < last; ++x) hit(x, y, west_z + (east_z - west_z) * (x - west) / (east - west), index);
      }
    }
  }
}

}  // namespace riffle
