#include "bench.hpp"
#include "rain/rainfall.hpp"

namespace riffle::bench {
namespace {

void time_quads(const Session& session, int count) {
  rain::VolumeSettings volume;
  volume.budget = count;
  const std::vector<RainDrop> drops = make_drops(rain::Weather{10, {3, 30}}, volume, Random(0));
  const Plane ground(256, 256);
  std::vector<RainVertex> vertices(4 * drops.size());
  const double expanding = best_seconds([&] {
    expand_rain(drops, volume.looping_in(4), {{10, 10, 2}, {1, 0, 0}, 0.3F}, rain::cover_of(ground, 0.08), vertices);
  });
  const double peak = peak_memory();
  session.record({fmt::format("stepping and expanding {} rain drops", count), expanding,
                  fmt::format("{:.1f} ns a drop", 1e9 * expanding / count), "a memcpy of its output",
                  copy_seconds(static_cast<double>(vertices.size() * sizeof(RainVertex))), peak});
}

const Enrol quads("rain", Scope::cpu, [](const Session& session) {
  for (const int count : {100'000, 1'000'000, 10'000'000}) time_quads(session, count);
});

}  // namespace
}  // namespace riffle::bench
