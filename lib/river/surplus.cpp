// What crosses a contour of the surface is the supply above it less what is being stored above it. By Manning's law,
// discharge goes as depth^(5/3) × slope^(1/2). So where it is too much by a share e, the level z is too high by δ with
//   e = 5/3 · δ/depth + 1/2 · dδ/dz,
// which is integrated from the outlet upward.
#include "river/surplus.hpp"

#include <utility>

#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "river/wet_area.hpp"

namespace riffle::river {
namespace {

constexpr int bands = 256;
constexpr float film = 1e-3F;  // m

/// Over the cells whose level is in one band; discharges are per unit of a cell's width.
struct Band {
  double gained = 0;     // what leaves its cells less what is supplied to them
  double discharge = 0;  // Σ|q|
  double speed = 0;      // Σ|q|/depth
};

class Contours {
 public:
  Contours(const Problem& problem, const Flow& flow) : problem_(problem), flow_(flow) {
    for (int y = 0; y < problem.place.height; ++y) {
      const auto [first, last] = used_span(flow.depth, y);
      for (int x = first; x < last; ++x) {
        if (flow.depth(x, y) <= film) continue;
        wet.push_back({x, y});
        levels_ = levels_.with({level_at({x, y}), level_at({x, y})});
      }
    }
  }

  [[nodiscard]] float fall() const { return levels_.high - levels_.low; }
  /// From 0 at the lowest level to `bands` at the highest.
  [[nodiscard]] float position(Cell cell) const {
    return std::clamp((level_at(cell) - levels_.low) / fall() * bands, 0.0F, bands - 1e-3F);
  }

  [[nodiscard]] std::vector<Band> measure() const {
    std::vector<Band> all(bands);
    const auto band_of = [&](Cell cell) -> Band& { return all[static_cast<std::size_t>(position(cell))]; };
    for (const Cell cell : wet) {
      Band& band = band_of(cell);
      for (const Side side : sides) band.gained += flow_.leaving(cell, side);
      const float discharge = std::abs(flow_.east(cell.x, cell.y)) + std::abs(flow_.north(cell.x, cell.y));
      band.discharge += discharge;
      band.speed += discharge / flow_.depth(cell.x, cell.y);
    }
    for (const Spring& spring : problem_.springs) band_of(spring.cell).gained -= spring.rise * problem_.place.cell_size;
    return all;
  }

  std::vector<Cell> wet;

 private:
  [[nodiscard]] float level_at(Cell cell) const { return problem_.bed_at(cell) + flow_.depth(cell.x, cell.y); }

  const Problem& problem_;
  const Flow& flow_;
  Range levels_;
};

}  // namespace

void remove_surplus(const Problem& problem, State& state) {
  if (problem.supplied() <= 0) return;
  const Contours contours(problem, state.flow);
  if (contours.wet.empty() || contours.fall() < 1.5F * Regime(problem.supplied()).depth) return;
  const std::vector<Band> measured = contours.measure();
  std::vector<float> excess(bands + 1);  // e, at the foot of each band
  for (int band = bands - 1; band >= 0; --band)
    excess[band] =
        excess[band + 1] + static_cast<float>(measured[band].gained * problem.place.cell_size / problem.supplied());
  // Far out of balance the river is still finding its course, and there is no depth to correct.
  const auto [least, most] = std::ranges::minmax(excess);
  if (std::max(most, -least) < 0.002F || std::max(most, -least) > 0.5F) return;

  const bool is_held = std::ranges::any_of(problem.openings, [&](const Opening& opening) {
    return opening.type == Opening::Type::level && state.flow.leaving(opening.cell, opening.side) > 0;
  });
  std::vector<float> rise(bands + 1);        // δ
  std::vector<float> quickening(bands + 1);  // the share by which the speed is too high
  float depth = Regime(problem.supplied()).depth;
  for (int band = 0; band < bands; ++band) {
    if (measured[band].speed > 0) depth = static_cast<float>(measured[band].discharge / measured[band].speed);
    if (band == 0 && !is_held) rise[0] = 0.6F * excess[0] * depth;
    const float ratio = contours.fall() / bands / (0.3F * depth);
    rise[band + 1] = mix(rise[band], 0.3F * (excess[band] + excess[band + 1]) * depth, ratio / (1 + ratio));
    for (const int edge : {band, band + 1})
      quickening[edge] = std::clamp(excess[edge] - rise[edge] / depth, -0.5F, 0.5F);
  }

  for (const Cell cell : contours.wet) {
    const float at = contours.position(cell);
    const auto between = [&](const std::vector<float>& values) {
      return mix(values[static_cast<int>(at)], values[static_cast<int>(at) + 1], fraction(at));
    };
    const auto [x, y] = cell;
    float& here = state.flow.depth(x, y);
    const float kept = std::clamp(1 - between(rise) / here, 0.5F, 1.5F);
    const float slowed = 1 - between(quickening);
    here *= kept;
    for (Plane* velocity : {&state.east_velocity, &state.north_velocity}) (*velocity)(x, y) *= slowed;
    for (Plane* discharge : {&state.flow.east, &state.flow.north}) (*discharge)(x, y) *= slowed * kept;
  }
}

}  // namespace riffle::river
