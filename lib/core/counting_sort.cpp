// Chunks of indices first deal themselves into bands of keys. Each band then sorts on its own.
#include "core/counting_sort.hpp"

#include <bit>

#include "core/parallel.hpp"

namespace riffle {

void CountingSort::sort(int count, int key_count, const std::function<void(int, std::span<int>)>& fill) {
  constexpr int chunk = 16384;
  constexpr int most_bands = 64;
  using Counts = std::array<int, most_bands>;
  for (std::vector<int>* buffer : {&keys_, &by_band_, &order_}) buffer->resize(count);
  starts_.resize(key_count + 1);
  std::vector<Counts> places(divide_up(count, chunk));
  const int wanted_bands = std::clamp(static_cast<int>(places.size()), 1, most_bands);
  const auto shift = static_cast<int>(std::bit_width(static_cast<unsigned>((key_count - 1) / wanted_bands)));
  const int bands = ((key_count - 1) >> shift) + 1;

  for_each_chunk(count, chunk, [&](int first, int end) {
    const std::span keys = std::span(keys_).subspan(first, end - first);
    fill(first, keys);
    Counts counts{};
    for (const int key : keys) ++counts[key >> shift];
    places[first / chunk] = counts;
  });
  std::vector<int> band_starts{0};
  for (int band = 0, place = 0; band < bands; ++band) {
    for (Counts& counts : places) place += std::exchange(counts[band], place);
    band_starts.push_back(place);
  }
  for_each_chunk(count, chunk, [&](int first, int end) {
    Counts next = places[first / chunk];
    for (int index = first; index < end; ++index) by_band_[next[keys_[index] >> shift]++] = index;
  });

  parallel_for(bands, [&](int band) {
    const std::span indices = std::span(by_band_).subspan(band_starts[band], band_starts[band + 1] - band_starts[band]);
    // Each key counts and fills one place on, so that filling leaves the next key's start there.
    const std::span next =
        std::span(starts_).subspan((band << shift) + 1, std::min(1 << shift, key_count - (band << shift)));
    std::ranges::fill(next, 0);
    for (const int index : indices) ++starts_[keys_[index] + 1];
    for (int place = band_starts[band]; int& start : next) place += std::exchange(start, place);
    for (const int index : indices) order_[starts_[keys_[index] + 1]++] = index;
  });
}

}  // namespace riffle
