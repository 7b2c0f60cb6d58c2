#include "core/counting_sort.hpp"

#include <doctest/doctest.h>

#include <numeric>

#include "core/parallel.hpp"
#include "core/random.hpp"

namespace riffle::test {

TEST_CASE("the counting sort agrees with a stable sort, in one band and in many, when it is used again") {
  CountingSort sorter;
  for (const auto& sizes : {std::pair(200'000, 70'001), {50'000, 3}, {0, 1}, {1, 1}, {700, 90'000}, {40'000, 4096}}) {
    const int count = sizes.first;
    std::vector<int> keys(count);
    for (int index = 0; index < count; ++index) keys[index] = static_cast<int>(Random(7).bits(index) % sizes.second);
    with_threads(7, [&] {
      sorter.sort(count, sizes.second, [&](int first, std::span<int> part) {
        std::copy_n(keys.begin() + first, part.size(), part.begin());
      });
    });
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int index) { return keys[index]; });
    CHECK(std::ranges::equal(sorter.order(), order));
    std::vector<int> starts(sizes.second + 1);
    for (const int key : keys) ++starts[key + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    CHECK(std::ranges::equal(sorter.starts(), starts));
  }
}

}  // namespace riffle::test
