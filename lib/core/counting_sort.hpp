#pragma once

#include <functional>
#include <span>
#include <vector>

namespace riffle {

/// A stable sort of indices by small whole keys, in parallel. It keeps its buffers from one sort to the next.
class CountingSort {
 public:
  /// `fill(first, keys)` gives the keys of the indices from `first` on, each below `key_count`.
  void sort(int count, int key_count, const std::function<void(int, std::span<int>)>& fill);

  [[nodiscard]] std::span<const int> order() const { return order_; }
  /// Where each key begins in `order`, and then its size.
  [[nodiscard]] std::span<const int> starts() const { return starts_; }

 private:
  std::vector<int> keys_, by_band_, order_, starts_;
};

}  // namespace riffle
