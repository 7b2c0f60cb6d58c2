#include "river/problem.hpp"

#include <algorithm>

namespace riffle::river {

Problem::Problem(const Placement& placement)
    : place(placement), bed(place.width, place.height, 2), roughness(place.width, place.height, 2) {
  bed.fill(wall_bed);
}

double Problem::supplied() const {
  double total = 0;
  for (const Spring& spring : springs) total += spring.rise * square(place.cell_size);
  for (const Opening& opening : openings) {
    if (opening.type == Opening::Type::inlet) total += opening.value * place.cell_size;
  }
  return total;
}

std::vector<Cell> Problem::entries() const {
  std::vector<Cell> cells;
  for (const Spring& spring : springs) cells.push_back(spring.cell);
  for (const Opening& opening : openings) {
    if (opening.type == Opening::Type::inlet) cells.push_back(opening.cell);
  }
  return cells;
}

void Problem::sort_by_row() {
  const auto lower = [](const auto& a, const auto& b) { return a.cell.y < b.cell.y; };
  std::stable_sort(openings.begin(), openings.end(), lower);
  std::stable_sort(springs.begin(), springs.end(), lower);
}

}  // namespace riffle::river
