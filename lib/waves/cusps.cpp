#include "waves/cusps.hpp"

#include "core/parallel.hpp"

namespace riffle::waves {

void CuspSettings::describe(Fields& fields) {
  fields.add("threshold", threshold, "The strain from which a crest is listed.").within(0.01, 2);
  fields.add("most", most, "The most that one frame lists, sharpest first.").within(1, 10'000);
}

std::vector<Cusp> find_cusps(const Plane& strain, Border border, const CuspSettings& settings) {
  const auto is_peak = [&](int x, int y) {
    for (int near = 0; near < 9; ++near) {
      const int i = x + near % 3 - 1;
      const int j = y + near / 3 - 1;
      if (near == 4 || (border == Border::clamp && !strain.contains(i, j))) continue;
      // A long straight crest is level along its length, and is listed at every eighth texel.
      const float lead = strain(x, y) - strain.wrapped(i, j);
      if (lead < -1e-5F || (lead <= 1e-5F && (x + y) % 8 != 0)) return false;
    }
    return true;
  };
  std::vector<std::vector<Cusp>> rows(strain.height());
  parallel_for(strain.height(), [&](int y) {
    for (int x = 0; x < strain.width(); ++x) {
      if (strain(x, y) >= settings.threshold && is_peak(x, y)) rows[y].push_back({x, y, strain(x, y)});
    }
  });
  std::vector<Cusp> cusps;
  for (const std::vector<Cusp>& row : rows) cusps.insert(cusps.end(), row.begin(), row.end());
  std::ranges::stable_sort(cusps, std::greater(), &Cusp::strain);
  cusps.resize(std::min<std::size_t>(cusps.size(), settings.most));
  return cusps;
}

}  // namespace riffle::waves
