#include <malloc.h>

#include "bench.hpp"
#include "glass/pane.hpp"

namespace riffle::bench {
namespace {

double heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

/// A tile of mist, in which one drop in twenty is large enough to run and sweep up the rest.
void step_mist(const Session& session, int count) {
  constexpr double area_per_drop = 12e-6;  // m²
  constexpr int steps = 16;                // holds one of the pane's periodic sorts
  glass::Settings settings;
  settings.pane.tile = true;
  settings.pane.size.fill(std::sqrt(count * area_per_drop));
  double best_rate = 0;
  double moving = 0;
  double bytes = 0;
  best_seconds([&] {
    const double heap = heap_bytes();
    glass::Pane pane(settings, Random(1));
    for (int index = 0; index < count; ++index) {
      const Random own = Random(2).stream(index);
      glass::Drop drop;
      drop.position = Vec2{own.uniform(0), own.uniform(1)} * pane.physics().size.x;
      drop.volume =
          pane.physics().volume_of(index % 18 == 0 ? own.between(2, 0.0025F, 0.003F) : own.between(2, 1e-4F, 6e-4F));
      pane.land(drop);
    }
    // The drops that were put down on each other merge first.
    for (int step = 0; step < 3; ++step) pane.step();
    double drop_steps = 0;
    double moves = 0;
    const double seconds = seconds_of([&] {
      for (int step = 0; step < steps; ++step) {
        drop_steps += pane.drops().size();
        pane.step();
        moves += pane.events().moving;
      }
    });
    best_rate = std::max(best_rate, drop_steps / seconds);
    moving = moves / drop_steps;
    bytes = (heap_bytes() - heap) / count;
  });
  session.record({fmt::format("a step of {} drops on glass, {:.0f}% moving", count, 100 * moving), count / best_rate,
                  fmt::format("{:.1f} M drop-steps/s, {:.0f} bytes a drop", best_rate / 1e6, bytes)});
}

const Enrol stepping("glass", Scope::cpu, [](const Session& session) {
  for (const int count : {1'000, 100'000, 1'000'000}) step_mist(session, count);
});

}  // namespace
}  // namespace riffle::bench
