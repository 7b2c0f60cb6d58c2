#include "river/springs.hpp"

#include "core/fail.hpp"

namespace riffle::river {
namespace {

std::vector<Cell> disc_of(const Source& source, const Problem& problem, const Plane& ground, const std::string& key) {
  const Placement& place = problem.place;
  const auto [east, north] = source.position;
  if (!place.contains(source.position)) {
    fail_key(key, "[{}, {}] is off the map, which covers east {:.10g} to {:.10g} and north {:.10g} to {:.10g}", east,
             north, place.origin[0], place.far_corner()[0], place.origin[1], place.far_corner()[1]);
  }
  const Point centre = place.to_cells(source.position);
  const auto column = [&](double x) { return static_cast<int>(std::clamp(std::round(x), 0.0, place.width - 1.0)); };
  const auto row = [&](double y) { return static_cast<int>(std::clamp(std::round(y), 0.0, place.height - 1.0)); };
  const Cell middle{column(centre[0]), row(centre[1])};
  const auto covered = [&](Cell cell) { return problem.bed_at(cell) > ground(cell.x, cell.y); };
  if (is_wall(problem.bed_at(middle))) {
    fail_key(key, "[{}, {}] is on a nodata cell of the terrain; move the source onto the ground", east, north);
  }
  if (covered(middle)) fail_key(key, "[{}, {}] is inside an obstacle; move the source or the obstacle", east, north);

  const double radius = source.radius.value_or(Regime(source.discharge).width / 6) / place.cell_size;
  std::vector<Cell> cells;
  for (int y = row(centre[1] - radius); y <= row(centre[1] + radius); ++y) {
    for (int x = column(centre[0] - radius); x <= column(centre[0] + radius); ++x) {
      const bool inside = square(x - centre[0]) + square(y - centre[1]) <= square(radius) || Cell{x, y} == middle;
      // A disc that nobody asked for must not spill over the banks.
      if (!source.radius && problem.bed(x, y) > problem.bed_at(middle) + Regime(source.discharge).depth) continue;
      if (inside && !is_wall(problem.bed(x, y)) && !covered({x, y})) cells.push_back({x, y});
    }
  }
  return cells;
}

}  // namespace

std::vector<Spring> place_springs(const std::vector<Source>& sources, const Problem& problem, const Plane& ground) {
  Plane rise(problem.place.width, problem.place.height);
  std::vector<Spring> springs;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    const std::vector<Cell> disc = disc_of(sources[index], problem, ground, fmt::format("sources.{}.position", index));
    const double area = static_cast<double>(disc.size()) * square(problem.place.cell_size);
    for (const Cell cell : disc) {
      if (rise(cell.x, cell.y) == 0) springs.push_back({cell});
      rise(cell.x, cell.y) += static_cast<float>(sources[index].discharge / area);
    }
  }
  for (Spring& spring : springs) spring.rise = rise(spring.cell.x, spring.cell.y);
  return springs;
}

}  // namespace riffle::river
