#include "rain/basins.hpp"

#include "core/parallel.hpp"

namespace riffle::rain {
namespace {

/// A cell, and the copy of the tile that it lies in: east + 65536 × north.
struct Place {
  int x;
  int y;
  int winding;
};

enum Way : std::uint8_t { south, west, east, north, nowhere };

/// Past the edge of ground that does not tile, the cell itself.
Place neighbour(const Catchment& ground, int x, int y, int way) {
  const int i = x + std::array{0, -1, 1, 0}[way];
  const int j = y + std::array{-1, 0, 0, 1}[way];
  if (ground.height.contains(i, j)) return {i, j, 0};
  if (!ground.tiles) return {x, y, 0};
  return {wrap(i, ground.height.width()), wrap(j, ground.height.height()), (i - x) + 65536 * (j - y)};
}

/// On a flat, water goes to the earlier cell, so that no path runs in a circle.
Way way_down(const Catchment& ground, int x, int y) {
  Way best = nowhere;
  float lowest = ground.height(x, y);
  for (const Way way : {south, west, east, north}) {
    const Place next = neighbour(ground, x, y, way);
    const float height = ground.height(next.x, next.y);
    const bool is_earlier = next.y < y || (next.y == y && next.x < x);
    if (height < lowest || (height == lowest && best == nowhere && is_earlier)) {
      best = way;
      lowest = height;
    }
  }
  return best;
}

/// Labels every cell, and gives the winding from each to its pit.
Grid<int> follow_water(const Catchment& ground, Basins& basins) {
  const int width = ground.height.width();
  const int height = ground.height.height();
  const Grid<Way> ways = generate(width, height, [&](int x, int y) { return way_down(ground, x, y); });
  Grid<int>& label = basins.label = Grid<int>(width, height);
  label.fill(-1);
  Grid<int> winding(width, height);
  std::vector<Place> path;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      Place at{x, y, 0};
      while (label(at.x, at.y) < 0 && ways(at.x, at.y) != nowhere) {
        path.push_back(at);
        at = neighbour(ground, at.x, at.y, ways(at.x, at.y));
        path.back().winding = at.winding;
      }
      if (label(at.x, at.y) < 0) label(at.x, at.y) = ground.height(at.x, at.y) == Catchment::drain ? 0 : basins.count++;
      for (int wound = winding(at.x, at.y); !path.empty(); path.pop_back()) {
        const Place& above = path.back();
        label(above.x, above.y) = label(at.x, at.y);
        winding(above.x, above.y) = wound += above.winding;
      }
    }
  }
  return winding;
}

}  // namespace

Basins find_basins(const Catchment& ground) {
  Basins basins;
  const Grid<int> winding = follow_water(ground, basins);
  const int width = ground.height.width();
  const int height = ground.height.height();
  std::vector<std::vector<Saddle>> rows(height);
  for_each_cell(width, height, [&](int x, int y) {
    const int own = basins.label(x, y);
    if (!ground.tiles && (x == 0 || y == 0 || x == width - 1 || y == height - 1))
      rows[y].push_back({ground.height(x, y), own, 0, 0});
    for (const Way way : {east, north}) {
      const Place next = neighbour(ground, x, y, way);
      const int other = basins.label(next.x, next.y);
      const int wound = next.winding + winding(next.x, next.y) - winding(x, y);
      if (own != other || wound != 0)
        rows[y].push_back({std::max(ground.height(x, y), ground.height(next.x, next.y)), own, other, wound});
    }
  });
  for (const std::vector<Saddle>& row : rows) basins.saddles.insert(basins.saddles.end(), row.begin(), row.end());
  std::ranges::stable_sort(basins.saddles, {}, &Saddle::level);
  return basins;
}

}  // namespace riffle::rain
