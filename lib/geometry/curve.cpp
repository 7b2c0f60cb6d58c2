#include "geometry/curve.hpp"

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "geometry/scan.hpp"

namespace riffle {
namespace {

using Channels = std::array<double, 5>;  // the position, then the values

Channels channels_of(const CurvePoint& point) {
  return {point.position[0], point.position[1], point.values[0], point.values[1], point.values[2]};
}

Channels slopes_between(const CurvePoint& from, const CurvePoint& to) {
  Channels slopes = channels_of(to);
  for (std::size_t at = 0; at < slopes.size(); ++at)
    slopes[at] = (slopes[at] - channels_of(from)[at]) / distance_between(from.position, to.position);
  return slopes;
}

/// Positions take the slope of the parabola through three knots. Values take the harmonic mean of the two sides'
/// slopes, or 0 at a turn, which keeps them monotone (Fritsch and Butland).
Channels slopes_at(const CurvePoint& before, const CurvePoint& knot, const CurvePoint& after) {
  const Channels in = slopes_between(before, knot);
  Channels slopes = slopes_between(knot, after);
  const double behind = distance_between(before.position, knot.position);
  const double ahead = distance_between(knot.position, after.position);
  for (std::size_t at = 0; at < slopes.size(); ++at) {
    const double out = slopes[at];
    slopes[at] = at < 2             ? (in[at] * ahead + out * behind) / (ahead + behind)
                 : in[at] * out > 0 ? 2 * in[at] * out / (in[at] + out)
                                    : 0;
  }
  return slopes;
}

}  // namespace

std::vector<CurvePoint> trace_curve(std::span<const CurvePoint> knots,
                                    const std::function<double(const CurvePoint&)>& spacing) {
  const std::size_t last = knots.size() - 1;
  std::vector<Channels> slopes(knots.size());
  for (std::size_t at = 1; at < last; ++at) slopes[at] = slopes_at(knots[at - 1], knots[at], knots[at + 1]);
  const bool is_closed = knots[0].position == knots[last].position;
  slopes[0] = is_closed ? slopes_at(knots[last - 1], knots[0], knots[1]) : slopes_between(knots[0], knots[1]);
  slopes[last] = is_closed ? slopes[0] : slopes_between(knots[last - 1], knots[last]);

  std::vector<CurvePoint> points{{knots[0].position, knots[0].values}};
  for (std::size_t at = 0; at < last; ++at) {
    const Channels from = channels_of(knots[at]);
    const Channels to = channels_of(knots[at + 1]);
    const double chord = distance_between(knots[at].position, knots[at + 1].position);
    const double steps = std::ceil(chord / std::min(spacing(knots[at]), spacing(knots[at + 1])));
    if (static_cast<double>(points.size()) + steps > most_curve_points)
      fail_input("the curve is too long for its width; it would need over {} points", most_curve_points);
    for (int step = 1; step <= steps; ++step) {
      const double t = step / steps;
      Channels here{};
      for (std::size_t channel = 0; channel < here.size(); ++channel) {
        here[channel] = from[channel] + (to[channel] - from[channel]) * t * t * (3 - 2 * t) +
                        chord * t * (1 - t) * (slopes[at][channel] * (1 - t) - slopes[at + 1][channel] * t);
      }
      const Point position{here[0], here[1]};
      points.push_back({position,
                        {here[2], here[3], here[4]},
                        points.back().distance + distance_between(points.back().position, position)});
    }
  }
  return points;
}

void for_each_stroke(const Placement& place, std::span<const Brush> brushes,
                     const std::function<void(std::size_t, int, int, int)>& paint) {
  const auto cells_of = [&](const Brush& brush, int axis, double reach) {
    const auto [low, high] = std::minmax({place.to_cells(brush.from)[axis], place.to_cells(brush.to)[axis]});
    return covered(low - reach / place.cell_size, high + reach / place.cell_size,
                   axis == 0 ? place.width : place.height);
  };
  constexpr int band_rows = 16;
  std::vector<std::vector<std::size_t>> bands(divide_up(place.height, band_rows));
  constexpr double most_touches = 2e10;
  double touches = 0;
  for (std::size_t index = 0; index < brushes.size(); ++index) {
    const auto [west, east] = cells_of(brushes[index], 0, brushes[index].reach);
    const auto [first, last] = cells_of(brushes[index], 1, brushes[index].reach);
    if (west >= east || first >= last) continue;
    if ((touches += static_cast<double>(east - west) * (last - first)) > most_touches) {
      fail_input(
          "the curves would pass over {:.0e} cells in all, which is the limit; use fewer points, or a larger cell_size",
          most_touches);
    }
    for (int band = first / band_rows; band < divide_up(last, band_rows); ++band) bands[band].push_back(index);
  }
  parallel_for(place.height, [&](int y) {
    const double north = place.centre(0, y)[1];
    for (const std::size_t index : bands[y / band_rows]) {
      const Brush& brush = brushes[index];
      const double off =
          std::max({std::min(brush.from[1], brush.to[1]) - north, north - std::max(brush.from[1], brush.to[1]), 0.0});
      if (off >= brush.reach) continue;
      const auto [first, last] = cells_of(brush, 0, std::sqrt(square(brush.reach) - square(off)));
      if (first < last) paint(index, y, first, last);
    }
  });
}

}  // namespace riffle
