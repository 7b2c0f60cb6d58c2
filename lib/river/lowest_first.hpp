#pragma once

#include <queue>
#include <tuple>
#include <vector>

#include "river/problem.hpp"

namespace riffle::river {

/// The shore of a rising flood (Barnes, Lehman and Mulla 2014). Equal levels leave in the order that they came.
class LowestFirst {
 public:
  struct Item {
    float level;
    Cell cell;
  };

  void push(float level, Cell cell) { queue_.push({{level, cell}, arrivals_++}); }
  [[nodiscard]] bool empty() const { return queue_.empty(); }
  [[nodiscard]] float lowest() const { return queue_.top().item.level; }
  Item pop() {
    const Item item = queue_.top().item;
    queue_.pop();
    return item;
  }

 private:
  struct Entry {
    Item item;
    unsigned arrival;
    bool operator<(const Entry& other) const {
      return std::tie(other.item.level, other.arrival) < std::tie(item.level, arrival);
    }
  };

  std::priority_queue<Entry> queue_;
  unsigned arrivals_ = 0;
};

}  // namespace riffle::river
