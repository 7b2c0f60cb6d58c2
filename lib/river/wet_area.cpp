#include "river/wet_area.hpp"

#include "core/parallel.hpp"
#include "river/stepper.hpp"

namespace riffle::river {
namespace {

/// Adds to `cells`, and marks in `reached`, all that can be reached from them by steps that `passes` allows.
template <class Passes>
void spread(std::vector<Cell>& cells, Grid<bool>& reached, const Passes& passes) {
  for (const Cell cell : cells) reached(cell.x, cell.y) = true;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const Cell cell = cells[index];
    for (const Side side : sides) {
      const Cell next = cell + outward(side);
      if (reached(next.x, next.y) || !passes(cell, side, next)) continue;
      reached(next.x, next.y) = true;
      cells.push_back(next);
    }
  }
}

std::vector<Cell> below_initial_level(const Problem& problem) {
  std::vector<Cell> cells;
  if (!problem.initial_level) return cells;
  for (int y = 0; y < problem.place.height; ++y) {
    for (int x = 0; x < problem.place.width; ++x) {
      if (problem.bed(x, y) < *problem.initial_level) cells.push_back({x, y});
    }
  }
  return cells;
}

}  // namespace

std::pair<int, int> used_span(const Plane& plane, int y) {
  constexpr int block = 64;
  static constexpr std::array<float, block> blank{};
  const auto is_blank = [&](int from, int to) {
    return std::memcmp(plane.row(y) + from, blank.data(), (to - from) * sizeof(float)) == 0;
  };
  int first = 0;
  int last = plane.width();
  while (first < last && is_blank(first, std::min(first + block, last))) first = std::min(first + block, last);
  while (first < last && is_blank(std::max(last - block, first), last)) last = std::max(last - block, first);
  return {first, last};
}

void fill_to_initial_level(const Problem& problem, Plane& depth) {
  for (const auto [x, y] : below_initial_level(problem)) {
    depth(x, y) = std::max(depth(x, y), *problem.initial_level - problem.bed(x, y));
  }
}

void keep_fed_water(const Problem& problem, Flow& flow) {
  const float film = std::min(1e-3F, Regime(problem.supplied()).depth / 100);
  const auto depth = [&](Cell cell) { return flow.depth(cell.x, cell.y); };
  std::vector<Cell> cells = below_initial_level(problem);
  for (const Cell cell : problem.entries()) cells.push_back(cell);
  for (const Opening& opening : problem.openings) {
    if (opening.type == Opening::Type::level && opening.value > problem.bed_at(opening.cell))
      cells.push_back(opening.cell);
  }
  // A film that carries a real share of the river, as on a cliff, is part of it.
  const auto carrying = static_cast<float>(1e-4 * problem.supplied() / problem.place.cell_size);
  Grid<bool> fed(problem.place.width, problem.place.height, 1);
  spread(cells, fed, [&](Cell from, Side side, Cell next) {
    if (depth(next) <= scheme::dry_depth) return false;
    const float over_sill = depth(from) - std::max(problem.bed_at(next) - problem.bed_at(from), 0.0F);
    return flow.leaving(from, side) > carrying || std::min(over_sill, depth(next)) > film;
  });
  for_each_used(flow.depth, [&](int x, int y) {
    if (depth({x, y}) != 0 && (!fed(x, y) || depth({x, y}) <= scheme::dry_depth)) flow.depth(x, y) = 0;
  });
}

}  // namespace riffle::river
