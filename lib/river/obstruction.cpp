#include "river/obstruction.hpp"

#include <numeric>

namespace riffle::river {
namespace {

/// Whether `column` is the thinning edge of a neighbour that stands.
bool is_belly(const Column& column, const std::vector<Column>& all, const std::vector<bool>& stands) {
  const auto order = [](const Column& other) { return std::pair(other.cell.y, other.cell.x); };
  for (const Side side : sides) {
    const Cell next = column.cell + outward(side);
    const std::pair place(next.y, next.x);
    for (auto other = std::ranges::lower_bound(all, place, {}, order); other != all.end() && order(*other) == place;
         ++other) {
      if (stands[other - all.begin()] && other->bottom < column.bottom && other->top > column.top + 1e-3F) return true;
    }
  }
  return false;
}

float lowest_of(const Footprint& footprint) {
  return footprint.columns.empty() ? 0 : std::ranges::min(footprint.columns, {}, &Column::bottom).bottom;
}

/// The indices of `keys`, lowest first.
std::vector<std::size_t> rising(const std::vector<float>& keys) {
  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return keys[index]; });
  return order;
}

}  // namespace

Overhangs::Overhangs(const std::vector<Footprint>& footprints, float clearance, Plane& bed) {
  std::vector<float> bases(footprints.size());
  std::ranges::transform(footprints, bases.begin(), lowest_of);
  // Lowest first, so that a rock finds the rock that it rests on.
  for (const std::size_t solid : rising(bases)) {
    const std::vector<Column>& columns = footprints[solid].columns;
    std::vector<float> bottoms(columns.size());
    std::ranges::transform(columns, bottoms.begin(), &Column::bottom);
    std::vector<bool> stands(columns.size());
    std::vector<Hanging> hanging;
    for (const std::size_t index : rising(bottoms)) {
      const Column& column = columns[index];
      float& floor = bed(column.cell.x, column.cell.y);
      const float gap = column.bottom - floor;
      // Few meshes are placed so well that they touch the ground exactly.
      const float slack = std::min(clearance, 0.02F + 0.1F * (column.top - column.bottom));
      stands[index] = gap <= slack || (gap <= clearance && is_belly(column, columns, stands));
      if (stands[index]) {
        floor = std::max(floor, column.top);
      } else {
        hanging.push_back({column});
      }
    }
    if (!hanging.empty()) by_solid_.push_back(std::move(hanging));
  }
}

bool Overhangs::displace(const Plane& depth, bool is_last, Plane& bed) {
  constexpr float negligible = 0.03F;  // of the depth
  constexpr std::size_t fewest_cells = 3;
  std::vector<std::pair<Hanging*, float>> rises;
  for (std::vector<Hanging>& solid : by_solid_) {
    const std::size_t before = rises.size();
    double opening = 0;
    double section = 0;
    for (Hanging& hanging : solid) {
      const auto [cell, bottom, top] = hanging.column;
      const float water = depth(cell.x, cell.y);
      // The bed that was raised for it before is not under it.
      const float floor = bed(cell.x, cell.y) - hanging.displaced;
      const float thickness = top - std::max(bottom, floor);
      const float submerged = std::min(bed(cell.x, cell.y) + water - std::max(bottom, floor), thickness);
      if (water <= 0 || submerged - hanging.displaced <= negligible * water) continue;
      rises.emplace_back(&hanging, to_level((is_last ? thickness : submerged) - hanging.displaced));
      opening += std::max(bottom - floor, 0.0F);
      section += water;
    }
    if (rises.size() - before < fewest_cells || (is_last && opening > section / 2)) rises.resize(before);
  }
  for (const auto& [hanging, rise] : rises) {
    hanging->displaced += rise;
    bed(hanging->column.cell.x, hanging->column.cell.y) += rise;
  }
  return !rises.empty();
}

void Overhangs::follow(const std::function<float(Cell)>& rise, Plane& bed) const {
  Plane thickness(bed.width(), bed.height());
  for (const std::vector<Hanging>& solid : by_solid_) {
    for (const auto& [column, displaced] : solid) {
      float& before = thickness(column.cell.x, column.cell.y);
      const float more = std::clamp(rise(column.cell) - before, 0.0F, column.top - column.bottom);
      before += more;
      bed(column.cell.x, column.cell.y) += more;
    }
  }
}

}  // namespace riffle::river
