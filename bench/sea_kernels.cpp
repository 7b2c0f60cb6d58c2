#include "bake/waves/sea_motion.hpp"
#include "bench.hpp"

namespace riffle::bench {
namespace {

const Benchmark ocean("ocean", [] {
  waves::SpectrumLayer layer;
  layer.wind_speed = 10;
  layer.fetch = 1e5;
  for (const int side : {256, 1024, 4096}) {
    const waves::Sea sea = waves::fit_sea({100, {layer}}, {100, side, 16}, Random(0));
    Compute on_cpu;
    const SeaMotion motion(on_cpu, sea.layers, sea.tile, {16, 256});
    int frame = 0;
    const double seconds = best_seconds([&] { static_cast<void>(motion.slopes(motion.displacement(frame++ % 256))); });
    fmt::print("ocean frame with displacement, normal and strain, {}²: {:.2f} ms\n", side, 1e3 * seconds);
  }
});

}  // namespace
}  // namespace riffle::bench
