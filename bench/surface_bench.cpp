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

const Enrol selection("selection", Scope::cpu, [](const Session& session) {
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
    session.record({fmt::format("selecting patches on {:g} km of river, one core", length / 1000), seconds / cameras,
                    fmt::format("{} of {} nodes", patches / cameras, tree.nodes.size()), "1 km", first / cameras});
  }
});

void time_probes(const Session& session, const char* preset, const std::string& outputs) {
  Scratch scratch;
  const std::filesystem::path folder = scratch.fresh();
  bake({preset, {"outputs=" + outputs}}, folder);
  const Water water(folder);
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
  session.record({fmt::format("a batch of {} probes over {}, one core", points.size(), preset), batched,
                  fmt::format("{:.0f} ns a probe", 1e9 * batched / static_cast<double>(points.size())), "single probes",
                  singly});
}

const Enrol probes("probes", Scope::cpu, [](const Session& session) {
  time_probes(session, "rapids", R"(["flow", "height", "depth", "amplitude", "modulation", "waves"])");
  time_probes(session, "open-sea", R"(["displacement"])");
});

}  // namespace
}  // namespace riffle::bench
