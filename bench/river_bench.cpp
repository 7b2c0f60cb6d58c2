#include "bench.hpp"
#include "core/noise.hpp"
#include "core/parallel.hpp"
#include "river/boundary.hpp"
#include "river/conserve.hpp"
#include "river/settle.hpp"

namespace riffle::bench {
namespace {

/// A valley of 1 m cells whose river winds east, 24 m wide, and falls 1 in 400 over pools and riffles.
river::Problem long_valley(int side) {
  river::Problem problem({{0, 0}, 1, side, side});
  problem.roughness.fill(0.035F);
  Plane ground(side, side);
  for_each_cell(side, side, [&](int x, int y) {
    const auto east = static_cast<float>(x);
    const auto north = static_cast<float>(y);
    const float across =
        std::abs(north - 0.5F * static_cast<float>(side) - 110 * noise(Random(5), east / 420, 0.5F)) / 12;
    const float section = across < 1.3F ? 1.5F * square(across) : 2.535F + 0.5F * (across - 1.3F);
    problem.bed(x, y) = ground(x, y) =
        river::to_level(2 + (side - x) / 400.0 + section + 0.3 * fractal_noise(Random(6), east / 40, north / 40, 3));
  });
  river::Boundary boundary;
  boundary.edges.by_side[0] = river::FedEdge{30, {}, {}, {}};
  apply_boundary(boundary, 0, ground, false, problem);
  return problem;
}

const Enrol long_river("long-river", Scope::whole, [](const Session& session) {
  for (const int side : {1024, 4096}) {
    const river::Problem problem = long_valley(side);
    river::Solution ours;
    const double seconds = best_seconds([&] { ours = settle(problem); }, 2);
    const double peak = peak_memory();
    river::SettleOptions plain;
    plain.starts_dry = true;
    river::Solution slow;
    const double from_dry = seconds_of([&] { slow = settle(problem, plain); });
    std::vector<float> differences;
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        if (slow.flow.depth(x, y) > 0) differences.push_back(std::abs(ours.flow.depth(x, y) - slow.flow.depth(x, y)));
      }
    }
    session.record({fmt::format("settling a river across {}²", side), seconds,
                    fmt::format("levels within {:.1f} cm; {} steps for {}", 100 * quantile(differences, 1), ours.steps,
                                slow.steps),
                    "a dry start", from_dry, peak});
  }
});

const Enrol conserving("conserve", Scope::cpu, [](const Session& session) {
  for (const int side : {256, 1500}) {
    river::Sheet sheet({{0, 0}, 1, side, side});
    const double seconds = best_seconds(
        [&] {
          for_each_cell(side, side, [&](int x, int y) {
            sheet.depth(x, y) =
                std::max(0.5F + noise(Random(1), static_cast<float>(x) / 30, static_cast<float>(y) / 30), 0.0F);
            sheet.flow[0](x, y) = 1;
            sheet.flow[1](x, y) = 0;
          });
          conserve(sheet);
        },
        1);
    session.record({fmt::format("conserving a painted flow among islands, {}²", side), seconds,
                    fmt::format("{:.0f} ns a cell", 1e9 * seconds / side / side)});
  }
});

}  // namespace
}  // namespace riffle::bench
