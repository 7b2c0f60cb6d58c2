#pragma once

#include <bit>
#include <queue>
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

  void push(float level, Cell cell) {
    const auto bits = std::bit_cast<std::uint32_t>(level + 0.0F);  // −0 is 0
    queue_.push({std::uint64_t{bits < sign ? bits | sign : ~bits} << 32U | arrivals_++, cell});
  }
  [[nodiscard]] bool empty() const { return queue_.empty(); }
  [[nodiscard]] float lowest() const {
    const auto bits = static_cast<std::uint32_t>(queue_.top().key >> 32U);
    return std::bit_cast<float>(bits < sign ? ~bits : bits ^ sign);
  }
  Item pop() {
    const Item item{lowest(), queue_.top().cell};
    queue_.pop();
    return item;
  }

 private:
  static constexpr std::uint32_t sign = 1U << 31U;

  struct Entry {
    std::uint64_t key;  // the level in bits that sort as it does, then the arrival: one comparison, with no branch
    Cell cell;
    bool operator<(const Entry& other) const { return other.key < key; }
  };

  std::priority_queue<Entry> queue_;
  std::uint32_t arrivals_ = 0;
};

}  // namespace riffle::river
