#include "glass/drops.hpp"

#include <numeric>

#include "core/parallel.hpp"

namespace riffle::glass {

void Drops::set(int at, const Drop& drop) {
  x[at] = drop.position.x;
  y[at] = drop.position.y;
  velocity_x[at] = drop.velocity.x;
  velocity_y[at] = drop.velocity.y;
  tail_x[at] = drop.tail.x;
  tail_y[at] = drop.tail.y;
  volume[at] = drop.volume;
  radius[at] = drop.radius;
  owed[at] = drop.owed;
  id[at] = drop.id;
  wake(at);
}

void Drops::add(const Drop& drop) {
  if (id.size() == x.size()) {
    for (std::vector<float>* column : columns()) column->resize(id.size() + max_lanes);
  }
  id.emplace_back();
  awake.emplace_back();
  set(size() - 1, drop);
}

void Drops::remove(int at) {
  const int last = size() - 1;
  for (std::vector<float>* column : columns()) {
    (*column)[at] = (*column)[last];
    (*column)[last] = 0;
  }
  id[at] = id[last];
  awake[at] = awake[last];
  id.pop_back();
  awake.pop_back();
}

void Drops::sort_by_place(Vec2 period) {
  constexpr float cells_per_metre = 128;
  const auto cell = [&](float at) { return static_cast<int>(at * cells_per_metre); };
  const int across = cell(period.x) + 2;
  const auto cell_of = [&](int at) { return cell(y[at]) * across + cell(x[at]); };
  std::vector<int> starts(across * (cell(period.y) + 2) + 1);
  for (int at = 0; at < size(); ++at) ++starts[cell_of(at) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int> sources(size());
  for (int at = 0; at < size(); ++at) sources[starts[cell_of(at)]++] = at;

  const auto reorder = [&](auto& column) {
    const auto unsorted = column;
    for (std::size_t at = 0; at < sources.size(); ++at) column[at] = unsorted[sources[at]];
  };
  const auto floats = columns();
  parallel_for(static_cast<int>(floats.size()), [&](int index) { reorder(*floats[index]); });
  reorder(id);
  reorder(awake);
}

}  // namespace riffle::glass
