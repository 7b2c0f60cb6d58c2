#include "river/surplus.hpp"

#include <utility>

#include "core/parallel.hpp"

namespace riffle::river {
namespace {

constexpr int bands = 256;

}  // namespace

int Surplus::band_of(float level) const {
  return std::clamp(static_cast<int>((top_ - level) / fall_ * bands), 0, bands - 1);
}

std::optional<Surplus> Surplus::measure(const Problem& problem, const Flow& mean) {
  const auto level = [&](Cell cell) { return problem.bed_at(cell) + mean.depth(cell.x, cell.y); };
  const auto each_wet_cell = [&](const auto& visit) {
    for (int y = 0; y < problem.place.height; ++y) {
      for (int x = 0; x < problem.place.width; ++x) {
        if (mean.depth(x, y) > 1e-3F) visit(Cell{x, y});
      }
    }
  };
  std::vector<float> depths;  // of every seventh cell
  float top = -wall_bed;
  float bottom = wall_bed;
  std::size_t count = 0;
  each_wet_cell([&](Cell cell) {
    top = std::max(top, level(cell));
    bottom = std::min(bottom, level(cell));
    if (count++ % 7 == 0) depths.push_back(mean.depth(cell.x, cell.y));
  });
  Surplus surplus;
  surplus.top_ = top;
  surplus.fall_ = top - bottom;
  surplus.depth_ = std::min(quantile(std::move(depths), 0.6), 2 * Regime(problem.supplied()).depth);
  if (problem.supplied() <= 0 || surplus.fall_ < 3 * surplus.depth_) return std::nullopt;

  // Per unit of a cell's width, m²/s.
  std::vector<double> passed(bands);
  std::vector<double> supplied(bands);
  each_wet_cell([&](Cell cell) {
    double& sum = passed[surplus.band_of(level(cell))];
    for (const Side side : sides) sum += mean.leaving(cell, side);
  });
  for (const Spring& spring : problem.springs)
    supplied[surplus.band_of(level(spring.cell))] += spring.rise * problem.place.cell_size;
  for (const Opening& opening : problem.openings) {
    if (opening.type != Opening::Type::inlet) continue;
    supplied[surplus.band_of(level(opening.cell))] += opening.value;
    passed[surplus.band_of(level(opening.cell))] += opening.value;
  }
  const double total = problem.supplied() / problem.place.cell_size;
  double excess = 0;
  double largest = 0;
  for (int band = 0; band < bands; ++band) {
    excess += (passed[band] - supplied[band]) / total;
    surplus.excess_.push_back(static_cast<float>(excess));
    largest = std::max(largest, std::abs(excess));
  }
  // Far out of balance the river is still finding its course, and there is no depth to correct.
  return largest > 0.004 && largest < 0.5 ? std::optional(surplus) : std::nullopt;
}

void Surplus::remove(const Problem& problem, State& state) const {
  for_each_cell(problem.place.width, problem.place.height, [&](int x, int y) {
    float& depth = state.flow.depth(x, y);
    if (depth <= scheme::dry_depth) return;
    const float excess = excess_[band_of(problem.bed(x, y) + depth)];
    const float before = std::exchange(depth, std::max(depth - 0.6F * excess * depth_, 0.5F * depth));
    const float slowed = 1 - 0.4F * excess;
    for (Plane* velocity : {&state.east_velocity, &state.north_velocity}) (*velocity)(x, y) *= slowed;
    for (Plane* discharge : {&state.flow.east, &state.flow.north})
      (*discharge)(x, y) *= slowed * std::min(depth / before, 1.5F);
  });
}

}  // namespace riffle::river
