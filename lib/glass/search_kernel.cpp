// Only awake discs look around. Of two awake ones the larger finds the smaller, so that a few long reaches do not
// widen everybody's search. Each search names runs of the sorted discs, and one test serves both.
#include <bit>

#include "glass/neighbours.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "glass/search_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

constexpr float rounding_margin = 2e-6F;  // m

// Each scan calls `visit` with runs that hold, once each, all the discs within `range` of `centre`.

template <class Visit>
HWY_INLINE void scan_list(const glass::SortedDiscs& discs, Vec2 centre, float range, float period, const Visit& visit) {
  const auto rank = [&](float x) HWY_ATTR {
    return static_cast<int>(std::lower_bound(discs.x.begin(), discs.x.begin() + discs.count, x) - discs.x.begin());
  };
  const int first = rank(centre.x - range);
  const int last = rank(centre.x + range);
  visit(first, last);
  if (centre.x - range < 0) visit(std::max(last, rank(centre.x - range + period)), discs.count);
  if (centre.x + range > period) visit(0, std::min(first, rank(centre.x + range - period)));
}

template <class Visit>
HWY_INLINE void scan_cells(const glass::SortedDiscs& discs, Vec2 centre, float range, const Visit& visit) {
  const auto cells = [&](float at, float per_metre, int count) HWY_ATTR {
    const int first = floor_to_int((at - range) * per_metre);
    return std::pair(first >= 0 && first < count ? first : wrap(first, count),
                     std::min(floor_to_int((at + range) * per_metre) - first + 1, count));
  };
  const auto [west, across] = cells(centre.x, discs.cells_per_metre.x, discs.columns);
  const auto [south, up] = cells(centre.y, discs.cells_per_metre.y, discs.rows);
  for (int row = south; row < south + up; ++row) {
    const int* starts = &discs.cell_starts[(row < discs.rows ? row : row - discs.rows) * discs.columns];
    visit(starts[west], starts[std::min(west + across, discs.columns)]);
    if (west + across > discs.columns) visit(starts[0], starts[west + across - discs.columns]);
  }
}

void search_range(const glass::SortedDiscs& discs, const glass::Torus& torus, glass::Search search, int first, int last,
                  std::vector<glass::IndexPair>& pairs) {
  const auto apart = [](Floats offset, float period)
                         HWY_ATTR { return hn::Min(hn::Abs(offset), splat(period) - hn::Abs(offset)); };
  for (int at = first; at < last; ++at) {
    const int own = discs.index[at];
    if (own < 0) continue;
    const Vec2 centre{discs.x[at], discs.y[at]};
    const float reach = discs.reach[at];
    const auto test = [&](int from, int until) HWY_ATTR {
      for (int next = from; next < until; next += lanes) {
        const Floats east = apart(load(&discs.x[next]) - splat(centre.x), torus.period.x);
        const Floats north = apart(load(&discs.y[next]) - splat(centre.y), torus.period.y);
        const Floats both = load(&discs.reach[next]) + splat(reach);
        std::array<std::uint8_t, 8> bytes{};
        hn::StoreMaskBits(FloatTag(), east * east + north * north < both * both, bytes.data());
        unsigned hits =
            (bytes[0] | static_cast<unsigned>(bytes[1]) << 8U) & ((1U << std::min(lanes, until - next)) - 1);
        for (; hits != 0; hits &= hits - 1) {
          const int hit = next + std::countr_zero(hits);
          const int other = std::max(discs.index[hit], ~discs.index[hit]);
          if (discs.index[hit] < 0 || std::pair(discs.reach[hit], other) < std::pair(reach, own))
            pairs.push_back({std::min(own, other), std::max(own, other)});
        }
      }
    };
    const float range = reach + std::max(reach, discs.longest_asleep) + rounding_margin;
    if (search == glass::Search::sorted_list) {
      scan_list(discs, centre, range, torus.period.x, test);
    } else {
      scan_cells(discs, centre, range, test);
    }
  }
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(search_range);

void glass::find_pairs(const SortedDiscs& discs, const Torus& torus, Search search, int first, int last,
                       std::vector<IndexPair>& pairs) {
  HWY_DYNAMIC_DISPATCH(search_range)(discs, torus, search, first, last, pairs);
}
}  // namespace riffle
#endif
