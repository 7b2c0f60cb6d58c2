#include <unistd.h>

#include <riffle/bake.hpp>

#include "bench.hpp"
#include "core/random.hpp"
#include "surface/selection.hpp"

namespace riffle::bench {
namespace {

using namespace surface;

constexpr double cell_size = 0.25;

double course(double east) { return 128 + 70 * std::sin(east / 60); }

/// A river 30 m wide that winds east and falls 1 in 100.
PatchTree winding_river(double length) {
  constexpr double leaf = patch_cells * cell_size;
  return build_patch_tree({{}, cell_size, static_cast<int>(length / cell_size), 1024}, 0, 8 * leaf, [&](int x, int y) {
    const auto level = static_cast<float>(-0.01 * x * leaf);
    return LeafBounds{std::abs(y * leaf - course(x * leaf)) < 15, level - 0.3F, level + 0.3F, 0.2F};
  });
}

const Benchmark selection("surface selection", [] {
  constexpr int cameras = 1000;
  double first = 0;
  for (const double length : {1e3, 1e4, 1e5}) {
    const PatchTree tree = winding_river(length);
    // Twenty short flights spread along the river, looking downstream, with no far plane.
    std::vector<Camera> views;
    for (int index = 0; index < cameras; ++index) {
      const auto [flight, frame] = std::div(index, cameras / 20);
      const double east = length * flight / 20 + frame;
      views.push_back(Camera::perspective({east, course(east), 4 - 0.01 * east},
                                          {east + 30, course(east + 30), -0.01 * east}, 60, 16.0 / 9));
    }
    Selector selector(tree, false);
    const Deformers none;
    std::size_t patches = 0;
    const double seconds = best_seconds([&] {
      patches = 0;
      for (const Camera& view : views) patches += selector.select(view, none).size();
    });
    if (first == 0) first = seconds;
    fmt::print("selection on {:g} km of river, {} nodes: {:.2f} µs for {:.0f} patches, {:.2f}× the first\n",
               length / 1000, tree.nodes.size(), 1e6 * seconds / cameras, static_cast<double>(patches) / cameras,
               seconds / first);
  }
});

void time_probes(const char* preset, const std::string& outputs) {
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / fmt::format("riffle-bench-{}", getpid());
  bake({preset, {"outputs=" + outputs}}, folder);
  const Water water(folder);
  std::filesystem::remove_all(folder);
  const Moment moment(water, 1.234);
  const Random random(0);
  std::vector<Vector2> points;
  for (int draw = 0; points.size() < 4096; draw += 2) {
    const Vector2 point{water.origin()[0] + water.extent()[0] * random.uniform(draw),
                        water.origin()[1] + water.extent()[1] * random.uniform(draw + 1)};
    if (moment.probe(point).is_wet()) points.push_back(point);
  }
  std::vector<Reading> readings(points.size());
  const double singly = best_seconds([&] {
    std::ranges::transform(points, readings.begin(), [&](const Vector2& point) { return moment.probe(point); });
  });
  const double batched = best_seconds([&] { moment.probe(points, readings); });
  const double nanoseconds = 1e9 / static_cast<double>(points.size());
  fmt::print("probes scattered over {}: {:.0f} ns singly, {:.0f} ns in a batch, {:.1f}× faster\n", preset,
             singly * nanoseconds, batched * nanoseconds, singly / batched);
}

const Benchmark probes("surface probes", [] {
  time_probes("rapids", R"(["flow", "height", "depth", "amplitude", "modulation", "waves"])");
  time_probes("open-sea", R"(["displacement"])");
});

}  // namespace
}  // namespace riffle::bench
