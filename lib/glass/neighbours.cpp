#include "glass/neighbours.hpp"

#include <numeric>

#include "core/parallel.hpp"

namespace riffle::glass {
namespace {

constexpr float most_in_a_column = 6;
constexpr float discs_per_cell = 3;

}  // namespace

Search choose_search(std::span<const Disc> discs, const Torus& torus) {
  // The list tests every disc in a column about four reaches wide.
  float reaches = 0;
  for (const Disc& disc : discs) {
    reaches += disc.reach;
    if (4 * reaches > most_in_a_column * torus.period.x) return Search::cell_grid;
  }
  return Search::sorted_list;
}

std::span<const int> Neighbours::sort_by_x(std::span<const Disc> discs) {
  by_x_.resize(discs.size());
  std::iota(by_x_.begin(), by_x_.end(), 0);
  std::ranges::sort(by_x_, {}, [&](int index) { return discs[index].centre.x; });
  return by_x_;
}

std::span<const int> Neighbours::sort_into_cells(std::span<const Disc> discs, const Torus& torus) {
  const float side = std::sqrt(discs_per_cell * torus.period.x * torus.period.y / static_cast<float>(discs.size()));
  const int columns = sorted_.columns = static_cast<int>(torus.period.x / side) + 1;
  const int rows = sorted_.rows = static_cast<int>(torus.period.y / side) + 1;
  const Vec2 scale{static_cast<float>(columns) / torus.period.x, static_cast<float>(rows) / torus.period.y};
  sorted_.cells_per_metre = scale;

  by_cell_.sort(sorted_.count, columns * rows, [&](int index, std::span<int> cells) {
    for (int& cell : cells) {
      const Vec2 centre = discs[index++].centre;
      cell = std::min(static_cast<int>(centre.y * scale.y), rows - 1) * columns +
             std::min(static_cast<int>(centre.x * scale.x), columns - 1);
    }
  });
  sorted_.cell_starts = by_cell_.starts();
  return by_cell_.order();
}

std::vector<IndexPair> Neighbours::find(std::span<const Disc> discs, const Torus& torus, Search search) {
  if (discs.empty()) return {};
  const int count = sorted_.count = static_cast<int>(discs.size());
  const std::span order = search == Search::sorted_list ? sort_by_x(discs) : sort_into_cells(discs, torus);

  constexpr int chunk = 2048;
  for (std::vector<float>* column : {&sorted_.x, &sorted_.y, &sorted_.reach}) column->resize(count + max_lanes);
  sorted_.index.resize(count);
  std::vector<float> longest_asleep(divide_up(count, chunk));
  for_each_chunk(count, chunk, [&](int first, int end) {
    float longest = 0;
    for (int at = first; at < end; ++at) {
      constexpr int lead = 24;
      __builtin_prefetch(&discs[order[std::min(at + lead, count - 1)]]);
      const Disc& disc = discs[order[at]];
      sorted_.x[at] = disc.centre.x;
      sorted_.y[at] = disc.centre.y;
      sorted_.reach[at] = disc.reach;
      // Without branches, which would be unpredictable.
      const int asleep = disc.is_awake ? 0 : 1;
      sorted_.index[at] = order[at] ^ -asleep;
      longest = std::max(longest, disc.reach * static_cast<float>(asleep));
    }
    longest_asleep[first / chunk] = longest;
  });
  sorted_.longest_asleep = std::ranges::max(longest_asleep);

  return collect<IndexPair>(count, chunk, [&](int first, int end, std::vector<IndexPair>& pairs) {
    find_pairs(sorted_, torus, search, first, end, pairs);
  });
}

}  // namespace riffle::glass
