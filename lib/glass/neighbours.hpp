#pragma once

#include <compare>
#include <span>
#include <vector>

#include "core/counting_sort.hpp"
#include "glass/physics.hpp"

namespace riffle::glass {

struct Disc {
  Vec2 centre;  // within the torus's period
  float reach;
  bool is_awake;
};

struct IndexPair {
  int first;
  int second;  // the larger

  auto operator<=>(const IndexPair&) const = default;
};

enum class Search {
  sorted_list,  // by x; nothing to set up, and quick while few discs share a column
  cell_grid,
};

/// The search that suits the discs' density.
Search choose_search(std::span<const Disc> discs, const Torus& torus);

/// Discs by column, in the order of a search. The float columns are padded for whole-vector access.
struct SortedDiscs {
  int count = 0;
  std::vector<float> x, y, reach;
  std::vector<int> index;  // among the discs as given; for one that is asleep, its complement
  float longest_asleep = 0;

  // Of the grid, row by row.
  std::span<const int> cell_starts;
  int columns = 1;
  int rows = 1;
  Vec2 cells_per_metre;
};

/// Adds the pairs that the sorted discs from `first` until `last` find.
void find_pairs(const SortedDiscs& discs, const Torus& torus, Search search, int first, int last,
                std::vector<IndexPair>& pairs);

/// Keeps its buffers from one search to the next.
class Neighbours {
 public:
  /// Every pair of overlapping discs of which at least one is awake. Both searches give the same, each in its own
  /// order.
  std::vector<IndexPair> find(std::span<const Disc> discs, const Torus& torus, Search search);

 private:
  std::span<const int> sort_by_x(std::span<const Disc> discs);
  std::span<const int> sort_into_cells(std::span<const Disc> discs, const Torus& torus);

  SortedDiscs sorted_;
  std::vector<int> by_x_;
  CountingSort by_cell_;
};

}  // namespace riffle::glass
