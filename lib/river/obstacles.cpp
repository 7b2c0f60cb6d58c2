#include "river/obstacles.hpp"

#include "geometry/scan.hpp"

namespace riffle::river {
namespace {

struct Hit {
  int y;
  int x;
  float level;

  [[nodiscard]] auto order() const { return std::tuple(y, x, level); }
};

/// From the top down, faces lead in and out of the solid by turns, so one that is left open below stands on the ground.
/// Where parts overlap, the turns take the overlap for a gap, and `is_inside` fills it.
template <class IsInside>
void add_columns(std::span<const Hit> hits, const IsInside& is_inside, std::vector<Column>& columns) {
  const Cell cell{hits[0].x, hits[0].y};
  const bool is_open_below = hits.size() % 2 == 1;
  columns.push_back({cell, is_open_below ? -wall_bed : hits[0].level, hits[is_open_below ? 0 : 1].level});
  for (std::size_t at = is_open_below ? 1 : 2; at < hits.size(); at += 2) {
    const float gap_bottom = columns.back().top;
    if (hits[at].level - gap_bottom < 1e-3F || is_inside(cell, (gap_bottom + hits[at].level) / 2)) {
      columns.back().top = hits[at + 1].level;
    } else {
      columns.push_back({cell, hits[at].level, hits[at + 1].level});
    }
  }
}

}  // namespace

Transform to_grid(const Placement& place, double datum) {
  const auto [east, north] = place.centre(0, 0);
  return Transform::scaling({1 / place.cell_size, 1 / place.cell_size, 1}) *
         Transform::translation({-east, -north, -datum});
}

Footprint rasterise(const Solid& solid, const Placement& place, double datum) {
  const Transform transform = to_grid(place, datum) * solid.to_world;
  std::vector<Triple> points(solid.mesh->vertices.size());
  std::ranges::transform(solid.mesh->vertices, points.begin(), transform);
  const auto [low, high] = bounds_of(points);
  Footprint footprint;
  footprint.on_map = high[0] > -0.5 && high[1] > -0.5 && low[0] < place.width - 0.5 && low[1] < place.height - 0.5;
  if (!footprint.on_map) return footprint;

  std::vector<Hit> hits;
  scan_faces(solid.mesh->faces, points, place.width, place.height, [&](int x, int y, double z, std::size_t /*face*/) {
    hits.push_back({y, x, to_level(std::clamp(z, -1e7, 1e7))});
  });
  std::ranges::sort(hits, {}, [](const Hit& hit) { return hit.order(); });
  const Transform to_mesh = transform.inverse();
  const auto is_inside = [&](Cell cell, float level) {
    return solid.contains != nullptr && (*solid.contains)(to_mesh({1.0 * cell.x, 1.0 * cell.y, level}));
  };
  const auto is_covered = [&](int x, int y) {
    const auto found = std::ranges::lower_bound(hits, std::tuple(y, x, -wall_bed), {}, &Hit::order);
    return found != hits.end() && found->x == x && found->y == y;
  };
  footprint.too_small = true;
  for (auto first = hits.begin(); first != hits.end();) {
    const int x = first->x;
    const int y = first->y;
    const auto last = std::find_if(first, hits.end(), [&](const Hit& hit) { return hit.x != x || hit.y != y; });
    add_columns({first, last}, is_inside, footprint.columns);
    if (footprint.too_small && is_covered(x + 1, y) && is_covered(x, y + 1) && is_covered(x + 1, y + 1))
      footprint.too_small = false;
    first = last;
  }
  return footprint;
}

}  // namespace riffle::river
