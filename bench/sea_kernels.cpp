#include "bake/waves/sea_motion.hpp"
#include "bench.hpp"

namespace riffle::bench {
namespace {

const Enrol ocean("ocean", Scope::both, [](const Session& session) {
  waves::SpectrumLayer layer;
  layer.wind_speed = 10;
  layer.fetch = 1e5;
  for (const int side : {256, 1024, 4096}) {
    // The GPU reference sums its modes directly, in a time that grows as the cube of the side.
    if (session.compute.mode() == Compute::Mode::gpu &&
        side > (session.compute.device().info().is_hardware ? 1024 : 256))
      break;
    const waves::Sea sea = waves::fit_sea({100, {layer}}, {100, side, 16}, Random(0));
    const SeaMotion motion(session.compute, sea.layers, sea.tile, {16, 256});
    int frame = 0;
    const double seconds = best_seconds([&] { static_cast<void>(motion.slopes(motion.displacement(frame++ % 256))); });
    session.record({fmt::format("an ocean frame with displacement, normal and strain, {}²", side), seconds,
                    fmt::format("{:.1f} ns a texel", 1e9 * seconds / side / side)});
  }
});

}  // namespace
}  // namespace riffle::bench
