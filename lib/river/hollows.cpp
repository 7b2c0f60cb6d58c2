#include "river/hollows.hpp"

#include <map>
#include <utility>

#include "river/lowest_first.hpp"

namespace riffle::river {
namespace {

class Tracer {
 public:
  explicit Tracer(const Problem& problem)
      : problem_(problem),
        flood_of_(problem.place.width, problem.place.height),
        seen_by_(problem.place.width, problem.place.height),
        level_(problem.place.width, problem.place.height) {
    for (const Opening& opening : problem.openings) {
      if (opening.type == Opening::Type::inlet) continue;
      const float bed = problem.bed_at(opening.cell);
      const float level = opening.type == Opening::Type::level ? std::max(bed, opening.value) : bed;
      float& lowest = exits_.try_emplace({opening.cell.y, opening.cell.x}, level).first->second;
      lowest = std::min(lowest, level);
    }
  }

  /// Floods from `start`, lowest cell first, until the lowest step left is off the map or into an earlier flood.
  /// Each cell then stands at the highest pass that was crossed after it.
  void follow(Cell start, Route& route) {
    if (flood_of_(start.x, start.y) != 0 || route.trapped) return;
    const int flood = ++floods_;
    // With no exit anywhere, the flood only has to find the place to name.
    const std::size_t most = exits_.empty() ? 100'000 : problem_.place.cells();
    std::vector<Cell> taken;
    float way_out = wall_bed;
    LowestFirst shore;
    shore.push(problem_.bed_at(start), start);
    seen_by_(start.x, start.y) = flood;
    while (!shore.empty() && shore.lowest() < way_out && taken.size() < most) {
      const Cell cell = shore.pop().cell;
      taken.push_back(cell);
      flood_of_(cell.x, cell.y) = flood;
      for (const Side side : sides) {
        const Cell next = cell + outward(side);
        if (is_wall(problem_.bed_at(next))) {
          if (const auto exit = exits_.find({cell.y, cell.x}); exit != exits_.end())
            way_out = std::min(way_out, exit->second);
        } else if (std::exchange(seen_by_(next.x, next.y), flood) != flood) {
          if (flood_of_(next.x, next.y) == 0) {
            shore.push(problem_.bed_at(next), next);
          } else {
            way_out = std::min(way_out, level_(next.x, next.y));
          }
        }
      }
    }
    if (is_wall(way_out)) {
      route.trapped = *std::ranges::min_element(taken, {}, [&](Cell cell) { return problem_.bed_at(cell); });
    } else {
      record(taken, way_out, route);
    }
  }

 private:
  void record(const std::vector<Cell>& taken, float level, Route& route) {
    for (auto cell = taken.rbegin(); cell != taken.rend(); ++cell) {
      level = std::max(level, problem_.bed_at(*cell));
      level_(cell->x, cell->y) = level;
      if (level == problem_.bed_at(*cell)) continue;
      if (route.hollows.empty() || route.hollows.back().spill_level != level) route.hollows.push_back({level, {}});
      route.hollows.back().cells.push_back(*cell);
    }
  }

  const Problem& problem_;
  std::map<std::pair<int, int>, float> exits_;  // the level at which water leaves from a cell
  Grid<int> flood_of_;
  Grid<int> seen_by_;
  Plane level_;
  int floods_ = 0;
};

}  // namespace

Route trace_route(const Problem& problem) {
  std::vector<Cell> starts = problem.entries();
  for (const Opening& opening : problem.openings) {
    if (opening.type == Opening::Type::level && opening.value > problem.bed_at(opening.cell))
      starts.push_back(opening.cell);
  }
  std::ranges::stable_sort(starts, {}, [&](Cell cell) { return problem.bed_at(cell); });
  Route route;
  Tracer tracer(problem);
  for (const Cell start : starts) tracer.follow(start, route);
  return route;
}

void fill_hollows(const Problem& problem, const Route& route, Plane& depth) {
  for (const Hollow& hollow : route.hollows) {
    for (const auto [x, y] : hollow.cells) depth(x, y) = std::max(depth(x, y), hollow.spill_level - problem.bed(x, y));
  }
}

std::vector<Lift> estimate_lifts(const Problem& problem, const Route& route, const Flow& mean, double seconds) {
  const double supplied = problem.supplied();
  const double cell_area = square(problem.place.cell_size);
  std::vector<Lift> lifts;
  if (supplied <= 0) return lifts;
  Plane springs(problem.place.width, problem.place.height);
  for (const Spring& spring : problem.springs) springs(spring.cell.x, spring.cell.y) = spring.rise;
  for (const Hollow& lake : route.hollows) {
    double stored = 0;  // m³/s
    double head = 0;
    for (const Cell cell : lake.cells) {
      for (const Side side : sides) stored -= mean.leaving(cell, side) * problem.place.cell_size;
      stored += springs(cell.x, cell.y) * cell_area;
      head += (problem.bed_at(cell) - lake.spill_level) + mean.depth(cell.x, cell.y);
    }
    const auto count = static_cast<double>(lake.cells.size());
    head /= count;
    // A weir passes head^(3/2) and a notch head^(5/2). Taking the notch's power never overshoots by much.
    const double response_time = count * cell_area * std::max(head, 0.1 * Regime(supplied).depth) / (2.5 * supplied);
    if (response_time < 2 * seconds || std::abs(stored) < 0.002 * supplied) continue;
    const double passed = std::clamp(1 - stored / supplied, 0.2, 5.0);
    const double rise = std::max(head, 0.01 * Regime(supplied).depth) * (std::pow(passed, -0.4) - 1);
    lifts.push_back({&lake, static_cast<float>(rise)});
  }
  return lifts;
}

}  // namespace riffle::river
