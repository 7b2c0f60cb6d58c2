#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "core/grid.hpp"

// TBB's templates are compiled once, behind these calls. A loop's result must not depend on how it is split.
namespace riffle {

/// Calls `body(index)` for each index below `count`, in any order, on any thread.
void parallel_for(int count, const std::function<void(int)>& body);

/// As `parallel_for`, but an index returns to the thread that last ran it, which keeps a time-stepped band in cache.
void parallel_bands(int count, const std::function<void(int)>& body);

/// Calls `produce` for each index in order, one at a time, and runs the work that it returns in parallel with later
/// calls. At most `in_flight` items are alive.
void pipeline(int count, int in_flight, const std::function<std::function<void()>(int)>& produce);

/// Runs `work` on exactly `threads` threads, or on all cores for 0.
void with_threads(int threads, const std::function<void()>& work);

int thread_count();

/// An image for a kernel that writes every cell: only its halo and padding are cleared. Clearing the rest is serial,
/// and would take longer than the kernel does on many cores.
Image image_to_fill(int width, int height, std::size_t channels, int halo = 0);

/// Calls `body(x, y)` for every cell, rows in parallel.
template <class Body>
void for_each_cell(int width, int height, const Body& body) {
  parallel_for(height, [&](int y) {
    for (int x = 0; x < width; ++x) body(x, y);
  });
}

/// Calls `body(first, end)` for runs of `chunk` indices below `count`, in parallel.
template <class Body>
void for_each_chunk(int count, int chunk, const Body& body) {
  parallel_for(divide_up(count, chunk), [&](int part) { body(part * chunk, std::min(count, (part + 1) * chunk)); });
}

/// All that `body(first, end, list)` appends for such runs, in their order.
template <class T, class Body>
std::vector<T> collect(int count, int chunk, const Body& body) {
  std::vector<std::vector<T>> parts(divide_up(count, chunk));
  for_each_chunk(count, chunk, [&](int first, int end) {
    std::vector<T> list;  // apart from its neighbours' cache line
    body(first, end, list);
    parts[first / chunk] = std::move(list);
  });
  if (parts.size() == 1) return std::move(parts[0]);
  std::vector<std::size_t> starts{0};
  for (const std::vector<T>& part : parts) starts.push_back(starts.back() + part.size());
  std::vector<T> all(starts.back());
  parallel_for(static_cast<int>(parts.size()),
               [&](int part) { std::ranges::move(std::exchange(parts[part], {}), all.begin() + starts[part]); });
  return all;
}

/// A grid whose cells are `value(x, y)`.
template <class Value>
auto generate(int width, int height, const Value& value) {
  Grid<decltype(value(0, 0))> grid(width, height);
  for_each_cell(width, height, [&](int x, int y) { grid(x, y) = value(x, y); });
  return grid;
}

/// Computes `part(index)` in parallel and folds the parts in index order, so the result has the same bits at any
/// thread count.
template <class T, class Part, class Fold>
T reduce_in_order(int count, T total, const Part& part, const Fold& fold) {
  std::vector<T> parts(count);
  parallel_for(count, [&](int index) { parts[index] = part(index); });
  for (const T& value : parts) total = fold(total, value);
  return total;
}

}  // namespace riffle
