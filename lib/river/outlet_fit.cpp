// An open edge lets out the discharge that uniform flow would carry there. That takes the valley's slope, heading
// and cross-section, each read from many lines of cells by medians, so that the last few cells decide nothing.
#include "river/outlet_fit.hpp"

#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "core/parallel.hpp"
#include "river/lowest_first.hpp"

namespace riffle::river {
namespace {

/// Fewer lines than these are a bump, and no measure of a valley.
constexpr int least_lines = 16;

struct Valley {
  std::span<const Cell> edge;
  Cell lowest;
};

/// Neighbouring valleys are told apart by a ridge that stands `prominence` above the higher one.
std::vector<Valley> split_into_valleys(const Problem& problem, std::span<const Cell> edge, float prominence) {
  const int count = static_cast<int>(edge.size());
  const auto bed = [&](int index) { return problem.bed_at(edge[index]); };
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return bed(a) < bed(b); });

  std::vector<bool> taken(count);
  const auto rim = [&](int from, int direction) {
    int ridge = from;
    int at = from;
    for (; at + direction >= 0 && at + direction < count && !taken[at + direction]; at += direction) {
      if (bed(at + direction) < bed(ridge) - prominence) return ridge;
      if (bed(at + direction) >= bed(ridge)) ridge = at + direction;
    }
    return at;
  };
  std::vector<Valley> valleys;
  for (const int lowest : order) {
    if (taken[lowest]) continue;
    const int first = rim(lowest, -1);
    const int last = rim(lowest, 1);
    std::fill(taken.begin() + first, taken.begin() + last + 1, true);
    valleys.push_back({edge.subspan(first, last - first + 1), edge[lowest]});
  }
  return valleys;
}

/// The valley floor's elevation on each line of cells inward from the edge. A flood that always takes the lowest
/// cell on its shore follows the floor round any bend.
std::vector<float> floor_profile(const Problem& problem, Side side, Cell start, int river_cells, float depth) {
  const int most_lines = std::max(24 * river_cells, 200);
  const Cell inward = outward(side) * -1;
  std::unordered_map<std::int64_t, std::uint64_t> seen;  // a bit for each cell of a block of 8 × 8
  const auto is_new = [&](Cell cell) {
    std::uint64_t& block = seen[std::int64_t{cell.y / 8} * problem.place.width + cell.x / 8];
    const std::uint64_t bit = std::uint64_t{1} << (cell.y % 8 * 8 + cell.x % 8);
    return (std::exchange(block, block | bit) & bit) == 0;
  };
  is_new(start);
  LowestFirst shore;
  shore.push(problem.bed_at(start), start);
  std::vector<float> profile;
  for (int budget = most_lines * std::max(river_cells, 8); budget > 0 && !shore.empty(); --budget) {
    const auto [bed, cell] = shore.pop();
    const int line = (cell.x - start.x) * inward.x + (cell.y - start.y) * inward.y;
    if (line == static_cast<int>(profile.size())) profile.push_back(bed);
    if (line + 1 == most_lines) break;
    for (const Side direction : sides) {
      const Cell next = cell + outward(direction);
      // Past the place where the valley leaves the map again, the flood would only climb its sides.
      const bool has_left = !problem.bed.contains(next.x, next.y) && bed < profile[profile.size() / 2] - depth / 2;
      if (has_left && profile.size() >= least_lines) return profile;
      if (!is_wall(problem.bed_at(next)) && problem.bed.contains(next.x, next.y) && is_new(next))
        shore.push(problem.bed_at(next), next);
    }
  }
  return profile;
}

/// The Theil–Sen rise per line, or 0 where it is lost in the scatter about it.
float robust_rise(std::span<const float> profile) {
  const int count = static_cast<int>(profile.size());
  const int step = 1 + count / 64;
  std::vector<float> rises;
  for (int a = 0; a < count; a += step) {
    for (int b = a + step * std::max(1, count / step / 3); b < count; b += step) {
      rises.push_back((profile[b] - profile[a]) / static_cast<float>(b - a));
    }
  }
  const float rise = quantile(rises, 0.5);
  std::vector<float> residuals(count);
  for (int line = 0; line < count; ++line) residuals[line] = profile[line] - rise * static_cast<float>(line);
  const float scatter = quantile(residuals, 0.75) - quantile(residuals, 0.25);
  return std::abs(rise) * static_cast<float>(count) > std::max(1e-4F, 1.5F * scatter) ? rise : 0;
}

/// The whole profile says which way the valley falls, since a pool near the edge can tilt either way. The shortest
/// clear stretch that agrees says how steeply. The result is per line, positive where it falls outward.
float fall_per_line(std::span<const float> profile, int river_cells, float depth) {
  // Past a ridge, or past the bottom of a basin, the ground says nothing about this edge.
  const auto crest = std::ranges::max_element(profile);
  if (crest - profile.begin() >= least_lines && *crest > profile.front() + 2 * depth)
    profile = {profile.begin(), crest + 1};
  const auto bottom = std::ranges::min_element(profile);
  if (bottom - profile.begin() >= least_lines && *bottom < profile.front() - 3 * depth)
    profile = {profile.begin(), bottom + 1};

  const float overall = robust_rise(profile);
  if (overall < 0) return overall;
  for (std::size_t lines = std::max(6 * river_cells, 48); lines < profile.size(); lines *= 2) {
    const std::span near = profile.first(lines);
    const float rise = robust_rise(near);
    // A single terrace step is no measure of a slope.
    const bool terraced = std::unordered_set<float>(near.begin(), near.end()).size() < 8;
    if (rise > 0 && !terraced) return rise;
  }
  return overall;
}

/// The bed on lines parallel to the edge, with the valley's fall taken out.
struct Sections {
  const Problem& problem;
  Side side;
  float fall;
  int lines;

  [[nodiscard]] float bed(Cell on_edge, int line, float along) const {
    const int shift = static_cast<int>(std::lround(along));
    const Cell cell = on_edge + outward(side) * -line + (runs_north(side) ? Cell{0, shift} : Cell{shift, 0});
    if (!problem.bed.contains(cell.x, cell.y) || is_wall(problem.bed_at(cell))) return wall_bed;
    return problem.bed_at(cell) - fall * static_cast<float>(line);
  }

  /// How far the valley moves along the edge per line inward: the shear under which its sections agree best.
  [[nodiscard]] float drift(const Valley& valley, float depth) const {
    const float top = problem.bed_at(valley.lowest) + 2 * depth;
    std::vector<Cell> channel;
    std::ranges::copy_if(valley.edge, std::back_inserter(channel), [&](Cell c) { return problem.bed_at(c) <= top; });
    const auto mismatch = [&](float candidate) {
      const int lag = std::max(lines / 3, 1);
      double sum = 0;
      int count = 0;
      int tried = 0;
      for (std::size_t index = 0; index < channel.size(); index += 1 + channel.size() / 48) {
        for (int line = 0; line + lag < lines; ++line, ++tried) {
          const float outer = bed(channel[index], line, 0);
          const float inner = bed(channel[index], line + lag, candidate * static_cast<float>(lag));
          if (is_wall(std::max(outer, inner))) continue;
          sum += std::abs(inner - outer);
          ++count;
        }
      }
      // Where nothing tells the candidates apart, the straightest wins.
      return 4 * count <= tried ? 1e9 : (sum / count + 0.02 * depth) * (1 + 0.2 * std::abs(candidate));
    };
    float best = 0;
    double least = mismatch(0);
    for (int step = -25; step <= 25; ++step) {
      const float candidate = 0.1F * static_cast<float>(step);
      if (const double cost = mismatch(candidate); cost < least) std::tie(least, best) = std::pair(cost, candidate);
    }
    return best;
  }

  /// The typical cross-section, as beds in rising order. Sorting each line spares aligning them.
  [[nodiscard]] std::vector<float> typical(const Valley& valley, float drift) const {
    std::vector<std::vector<float>> by_rank(valley.edge.size());
    for (int line = 0; line < lines; ++line) {
      std::vector<float> beds;
      for (const Cell cell : valley.edge) {
        const float shifted = bed(cell, line, drift * static_cast<float>(line));
        beds.push_back(is_wall(shifted) ? problem.bed_at(cell) : shifted);
      }
      std::ranges::sort(beds);
      for (std::size_t rank = 0; rank < beds.size(); ++rank) by_rank[rank].push_back(beds[rank]);
    }
    std::vector<float> section(by_rank.size());
    std::ranges::transform(by_rank, section.begin(), [](const auto& beds) { return quantile(beds, 0.5); });
    return section;
  }
};

Outlet fit_outlet(const Problem& problem, Side side, const Valley& valley, Regime regime) {
  const int river_cells = static_cast<int>(std::clamp(regime.width / problem.cell_size(), 2.0F, 64.0F));
  const std::vector<float> profile = floor_profile(problem, side, valley.lowest, river_cells, regime.depth);
  const float fall = fall_per_line(profile, river_cells, regime.depth);
  Outlet outlet{Outlet::Trend::rises, problem.bed_at(valley.lowest), {}};
  // A bank on each side of a narrow map fits as level, and is no plain.
  const bool is_rim = fall == 0 && profile.front() > quantile(profile, 0.25) + regime.depth;
  if (fall < 0 || is_rim) return outlet;
  outlet.trend = fall > 0 ? Outlet::Trend::falls : Outlet::Trend::flat;

  const Sections sections{problem, side, fall, std::min(static_cast<int>(profile.size()), 31)};
  const float drift = sections.drift(valley, regime.depth);
  const std::vector<float> typical = sections.typical(valley, drift);
  // A river at angle φ to the edge's normal falls S/cos φ per line; the gradient across the edge is S·cos φ.
  const float slope = fall / problem.cell_size() / (1 + square(drift));
  std::vector<Cell> rising(valley.edge.begin(), valley.edge.end());
  std::ranges::stable_sort(rising, {}, [&](Cell cell) { return problem.bed_at(cell); });
  for (std::size_t rank = 0; rank < rising.size(); ++rank) {
    const float bump = std::clamp(problem.bed_at(rising[rank]) - typical[rank], -regime.depth, 3 * regime.depth);
    outlet.openings.push_back({rising[rank], side, Opening::Type::normal_depth, slope, bump});
  }
  return outlet;
}

}  // namespace

std::vector<Outlet> fit_outlets(const Problem& problem, Side side, std::span<const Cell> edge, Regime regime) {
  const std::vector<Valley> valleys = split_into_valleys(problem, edge, 2 * regime.depth);
  std::vector<Outlet> outlets(valleys.size());
  parallel_for(static_cast<int>(valleys.size()),
               [&](int index) { outlets[index] = fit_outlet(problem, side, valleys[index], regime); });
  return outlets;
}

}  // namespace riffle::river
