#include "rain/lakes.hpp"

#include <bit>
#include <numeric>
#include <utility>

namespace riffle::rain {
namespace {

/// Basins joined so far, each with its winding from the first of its group.
class Groups {
 public:
  explicit Groups(int count) : next_(count), winding_(count) { std::iota(next_.begin(), next_.end(), 0); }

  /// The group, and the basin's winding in it.
  std::pair<int, int> find(int basin) {
    int winding = 0;
    while (next_[basin] != basin) {
      winding_[basin] += winding_[next_[basin]];
      next_[basin] = next_[next_[basin]];
      winding += winding_[basin];
      basin = next_[basin];
    }
    return {basin, winding};
  }

  void join(int group, int into, int winding) {
    next_[group] = into;
    winding_[group] = winding;
  }

 private:
  std::vector<int> next_;
  std::vector<int> winding_;
};

/// Kruskal's order: the lowest saddle first.
std::vector<Lake> join_basins(const Basins& basins) {
  std::vector<Lake> lakes(basins.count);
  Groups groups(basins.count);
  std::vector<int> top(basins.count);  // each group's last lake, or 0 once it has a way out
  std::iota(top.begin(), top.end(), 0);
  for (const Saddle& saddle : basins.saddles) {
    const auto [from, from_winding] = groups.find(saddle.from);
    const auto [to, to_winding] = groups.find(saddle.to);
    const int winding = from_winding + saddle.winding - to_winding;
    if (from == to && winding == 0) continue;
    const int first = top[from];
    const int second = top[to];
    const bool meets_itself = from == to;
    const auto spill = [&](int lake, int outlet) {
      if (lake == 0) return;
      lakes[lake].spill = saddle.level;
      lakes[lake].outlet = meets_itself ? 0 : outlet;
    };
    spill(first, saddle.to);
    spill(second, saddle.from);
    if (meets_itself || first == 0 || second == 0) {
      top[from] = top[to] = 0;
      continue;
    }
    top[from] = lakes[first].parent = lakes[second].parent = static_cast<int>(lakes.size());
    lakes[first].sibling = second;
    lakes[second].sibling = first;
    lakes.emplace_back().floor = saddle.level;
    groups.join(to, from, winding);
  }
  return lakes;
}

/// The cells that can go under, lowest first. A radix sort keeps the cost linear; heights are not negative, so their
/// bits sort as they do.
std::vector<Shore> floodable_cells(const Catchment& ground, const Basins& basins, const std::vector<Lake>& lakes) {
  std::vector<float> brim(lakes.size(), Catchment::drain);
  for (std::size_t lake = lakes.size(); lake-- > 1;)
    brim[lake] = lakes[lake].parent < 0 ? std::min(lakes[lake].spill, Catchment::wall) : brim[lakes[lake].parent];
  struct Key {
    std::uint32_t bits;
    std::uint16_t x;
    std::uint16_t y;
  };
  std::vector<Key> keys;
  for (int y = 0; y < ground.height.height(); ++y) {
    for (int x = 0; x < ground.height.width(); ++x) {
      if (ground.height(x, y) >= brim[basins.label(x, y)]) continue;
      keys.push_back({std::bit_cast<std::uint32_t>(std::abs(ground.height(x, y))), static_cast<std::uint16_t>(x),
                      static_cast<std::uint16_t>(y)});
    }
  }
  constexpr unsigned digit_bits = 11;
  std::vector<Key> sorted(keys.size());
  for (unsigned shift = 0; shift < 32; shift += digit_bits) {
    const auto digit = [&](Key key) { return (key.bits >> shift) % (1U << digit_bits); };
    std::vector<int> starts((1U << digit_bits) + 1);
    for (const Key key : keys) ++starts[digit(key) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const Key key : keys) sorted[starts[digit(key)]++] = key;
    keys.swap(sorted);
  }
  std::vector<Shore> cells;
  cells.reserve(keys.size());
  for (const Key key : keys) cells.push_back({key.x, key.y, std::bit_cast<float>(key.bits), 0});
  return cells;
}

/// Gives each cell to the first lake above its basin that is not yet full at its height.
void share_out(const std::vector<Shore>& cells, const Basins& basins, Lakes& lakes) {
  std::vector<int> above;  // skips lakes that are full below the cells still to come
  above.reserve(lakes.all.size());
  for (const Lake& lake : lakes.all) above.push_back(lake.parent);
  std::vector<int> owners;
  owners.reserve(cells.size());
  std::vector<int> starts(lakes.all.size() + 1);
  for (const Shore& cell : cells) {
    int owner = basins.label(cell.x, cell.y);
    while (cell.height >= lakes.all[owner].spill) owner = above[owner];
    for (int lake = basins.label(cell.x, cell.y); lake != owner;) lake = std::exchange(above[lake], owner);
    owners.push_back(owner);
    ++starts[owner + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  lakes.shores.resize(cells.size());
  for (std::size_t lake = 0; lake < lakes.all.size(); ++lake)
    lakes.all[lake].shores = std::span(lakes.shores).subspan(starts[lake], starts[lake + 1] - starts[lake]);
  for (std::size_t cell = 0; cell < cells.size(); ++cell) lakes.shores[starts[owners[cell]]++] = cells[cell];
}

void measure(std::vector<Lake>& lakes) {
  for (Lake& lake : lakes) {
    double level = lake.floor;
    double volume = lake.floor_volume;
    int cells = lake.floor_cells;
    for (Shore& shore : lake.shores) {
      shore.volume = volume += cells++ * (shore.height - level);
      level = shore.height;
    }
    lake.capacity = std::isinf(lake.spill) ? lake.spill : volume + cells * (lake.spill - level);
    if (lake.parent < 0) continue;
    lakes[lake.parent].floor_cells += cells;
    lakes[lake.parent].floor_volume += lake.capacity;
  }
}

}  // namespace

float Lake::level(double volume) const {
  if (volume >= capacity) return spill;
  const auto under = std::ranges::upper_bound(shores, volume, {}, &Shore::volume) - shores.begin();
  const Shore last = under > 0 ? shores[under - 1] : Shore{0, 0, floor, floor_volume};
  return static_cast<float>(last.height + (volume - last.volume) / static_cast<double>(floor_cells + under));
}

Lakes find_lakes(const Catchment& ground, const Basins& basins) {
  Lakes lakes{join_basins(basins), {}};
  share_out(floodable_cells(ground, basins, lakes.all), basins, lakes);
  measure(lakes.all);
  return lakes;
}

}  // namespace riffle::rain
