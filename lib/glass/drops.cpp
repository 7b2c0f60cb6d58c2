#include "glass/drops.hpp"

#include "core/counting_sort.hpp"
#include "core/parallel.hpp"

namespace riffle::glass {

template <class Work>
void Drops::for_each_column(std::size_t elements, const Work& work) {
  const auto floats = columns();
  const int count = static_cast<int>(floats.size()) + 2;
  for_each_chunk(count, elements < 1000 ? count : 1, [&](int first, int end) {
    for (int index = first; index < end; ++index)
      index == 0 ? work(id) : index == 1 ? work(awake) : work(*floats[index - 2]);
  });
}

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

void Drops::remove(std::span<const int> places) {
  const int count = size();
  const auto close_up = [&](auto& column) {
    int last = count;
    for (auto place = places.rbegin(); place != places.rend(); ++place) {
      column[*place] = column[--last];
      column[last] = 0;
    }
  };
  for_each_column(places.size(), close_up);
  id.resize(count - places.size());
  awake.resize(id.size());
}

void Drops::sort_by_place(Vec2 period) {
  constexpr float cells_per_metre = 128;
  const auto cell = [&](float at) { return static_cast<int>(at * cells_per_metre); };
  const int across = cell(period.x) + 2;
  CountingSort by_cell;
  by_cell.sort(size(), across * (cell(period.y) + 2), [&](int first, std::span<int> cells) {
    for (int at = 0; at < std::ssize(cells); ++at) cells[at] = cell(y[first + at]) * across + cell(x[first + at]);
  });
  for_each_column(id.size(), [&](auto& column) {
    const auto unsorted = column;
    std::ranges::transform(by_cell.order(), column.begin(), [&](int source) { return unsorted[source]; });
  });
}

}  // namespace riffle::glass
