#include "river/obstacles.hpp"

#include <Eigen/Geometry>

namespace riffle::river {
namespace {

/// To cells east and north, and metres above the datum.
Eigen::Affine3d to_grid(const Solid& solid, const Placement& place, double datum) {
  Eigen::Matrix3d axes = Eigen::Matrix3d::Identity();
  if (solid.y_up) axes << 1, 0, 0, 0, 0, -1, 0, 1, 0;
  const auto [x, y] = place.to_cells({solid.position[0], solid.position[1]});
  Eigen::Affine3d transform(Eigen::Translation3d(x, y, solid.position[2] - datum));
  transform.scale(Eigen::Vector3d(1 / place.cell_size, 1 / place.cell_size, 1))
      .rotate(Eigen::AngleAxisd(radians(solid.rotation), Eigen::Vector3d::UnitZ()))
      .scale(Eigen::Vector3d(solid.scale.data()));
  transform.linear() *= axes;
  return transform;
}

/// The whole numbers in [from, to), within [0, count).
std::pair<int, int> covered(double from, double to, int count) {
  const auto first_at = [&](double value) { return static_cast<int>(std::clamp(std::ceil(value), 0.0, 1.0 * count)); };
  return {first_at(from), first_at(to)};
}

/// Calls `hit(x, y, z)` at each cell centre inside the face, by the even-odd rule. Half-open intervals give a centre
/// on a shared edge to one face only.
template <class Hit>
void scan_face(const std::vector<int>& face, const std::vector<Eigen::Vector3d>& points, const Placement& place,
               const Hit& hit) {
  const auto [south, north] = std::ranges::minmax(face, {}, [&](int index) { return points[index].y(); });
  const auto [first_row, last_row] = covered(points[south].y(), points[north].y(), place.height);
  std::vector<std::pair<double, double>> crossings;  // x and z
  for (int y = first_row; y < last_row; ++y) {
    crossings.clear();
    for (std::size_t corner = 0; corner < face.size(); ++corner) {
      const auto [low, high] = std::minmax({face[corner], face[(corner + 1) % face.size()]},
                                           [&](int a, int b) { return points[a].y() < points[b].y(); });
      if (y < points[low].y() || y >= points[high].y()) continue;
      const Eigen::Vector3d along = points[high] - points[low];
      const Eigen::Vector3d point = points[low] + along * ((y - points[low].y()) / along.y());
      crossings.emplace_back(point.x(), point.z());
    }
    std::ranges::sort(crossings);
    for (std::size_t pair = 0; pair + 1 < crossings.size(); pair += 2) {
      const auto [west, west_z] = crossings[pair];
      const auto [east, east_z] = crossings[pair + 1];
      const auto [first, last] = covered(west, east, place.width);
      for (int x = first; x < last; ++x) hit(x, y, west_z + (east_z - west_z) * (x - west) / (east - west));
    }
  }
}

}  // namespace

Footprint rasterise(const Solid& solid, const Placement& place, double datum) {
  const Eigen::Affine3d transform = to_grid(solid, place, datum);
  std::vector<Eigen::Vector3d> points;
  Eigen::AlignedBox3d box;
  for (const auto& vertex : solid.mesh->vertices)
    box.extend(points.emplace_back(transform * Eigen::Vector3d(vertex.data())));

  Footprint footprint;
  footprint.on_map = box.max().x() > -0.5 && box.max().y() > -0.5 && box.min().x() < place.width - 0.5 &&
                     box.min().y() < place.height - 0.5;
  const auto [west, east] = covered(box.min().x(), box.max().x() + 1, place.width);
  const auto [south, north] = covered(box.min().y(), box.max().y() + 1, place.height);
  struct Hits {
    int count;
    float lowest;
    float highest;
  };
  Grid<Hits> hits(east - west, north - south, 1);
  const Cell corner{west, south};
  for (const std::vector<int>& face : solid.mesh->faces) {
    scan_face(face, points, place, [&](int x, int y, double z) {
      Hits& here = hits(x - corner.x, y - corner.y);
      const float level = to_level(std::clamp(z, -1e7, 1e7));
      here = here.count == 0 ? Hits{1, level, level}
                             : Hits{here.count + 1, std::min(here.lowest, level), std::max(here.highest, level)};
    });
  }

  footprint.too_small = footprint.on_map;
  for (int y = 0; y < hits.height(); ++y) {
    for (int x = 0; x < hits.width(); ++x) {
      const Hits& here = hits(x, y);
      if (here.count == 0) continue;
      footprint.columns.push_back({Cell{x, y} + corner, here.count == 1 ? -wall_bed : here.lowest, here.highest});
      if (hits(x + 1, y).count > 0 && hits(x, y + 1).count > 0 && hits(x + 1, y + 1).count > 0)
        footprint.too_small = false;
    }
  }
  return footprint;
}

}  // namespace riffle::river
