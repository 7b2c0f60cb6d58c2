#include "core/parallel.hpp"
#include "river/boundary.hpp"
#include "river/settle.hpp"
#include "support/terrain.hpp"

namespace riffle::test {
namespace {

double normal_depth(double q, double slope, double roughness = 0.035) {
  return std::pow(q * roughness / std::sqrt(slope), 0.6);
}

/// The largest error, as a share of the normal depth, of the level along row `y` from column `first` on.
double level_error(const Workspace& here, double slope, double depth, int y, int first = 0) {
  const Image height = here.image("height");
  double worst = 0;
  for (int x = first; x < height[0].width(); ++x)
    worst = std::max(worst, std::abs(height[0](x, y) - (10 - slope * (x + 0.5) + depth)));
  return worst / depth;
}

}  // namespace

TEST_CASE("a uniform channel keeps Manning's depth within 3% up to an open edge, and its open sides leak nothing") {
  for (const double slope : {1e-4, 0.002, 0.01, 0.08}) {
    CAPTURE(slope);
    const Workspace here;
    here.write("terrain.asc", ascii_grid(200, 10, 1, [&](double x, double /*y*/) { return 10 - slope * x; }));
    here.bake(river(R"("edges": {"west": {"discharge": 14}})"));
    // Supercritical flow needs a stretch to speed up from the inlet.
    CHECK(level_error(here, slope, normal_depth(1.4, slope), 5, slope > 0.02 ? 60 : 0) < 0.03);
    CHECK(here.number("/report/edges/east") == doctest::Approx(14).epsilon(0.005));
  }
}

TEST_CASE("a bump or a dip in the last cells does not change the depth upstream") {
  for (const double bump : {0.2, 0.05, -0.3}) {
    for (const double cells : {1, 4}) {
      CAPTURE(bump);
      CAPTURE(cells);
      const Workspace here;
      here.write("terrain.asc", ascii_grid(200, 10, 1, [&](double x, double /*y*/) {
                   return 10 - 0.002 * x + (x > 200 - cells ? bump : 0);
                 }));
      here.bake(river(R"("edges": {"west": {"discharge": 14}, "north": "wall", "south": "wall"})"));
      const Image depth = here.image("depth");
      for (int x = 0; x < 194; ++x)
        REQUIRE(depth[0](x, 5) == doctest::Approx(normal_depth(1.4, 0.002)).epsilon(0.03).scale(0));
    }
  }
}

TEST_CASE("a sill too high for the river's energy acts as a weir, and sends no water out by the sides") {
  const Workspace here;
  here.write("terrain.asc",
             ascii_grid(200, 10, 1, [](double x, double /*y*/) { return 10 - 0.002 * x + (x > 194 ? 0.5 : 0); }));
  here.bake(river(R"("edges": {"west": {"discharge": 14}})"));
  CHECK(here.number("/report/edges/east") == doctest::Approx(14).epsilon(0.005));
  const double depth = here.image("depth")[0](190, 5);
  CHECK(depth + square(1.4 / depth) / (2 * 9.81) ==
        doctest::Approx(0.5 + 1.5 * std::cbrt(square(1.4) / 9.81)).epsilon(0.03));
}

TEST_CASE("a spring near the upstream end leaves by the downstream edge, whichever way the river runs") {
  const std::array<const char*, 4> outlets{"east", "west", "north", "south"};
  for (int turn = 0; turn < 4; ++turn) {
    const Workspace here;
    const auto along = [&](double x, double y) { return std::array{x, 100 - x, y, 100 - y}[turn]; };
    here.write("terrain.asc", ascii_grid(100, 100, 1, [&](double x, double y) {
                 return -0.002 * along(x, y) + 0.03 * square((turn < 2 ? y : x) - 50);
               }));
    here.bake(river(fmt::format(R"("sources": [{{"position": {}, "radius": 3, "discharge": 10}}])",
                                std::array{"[4, 50]", "[96, 50]", "[50, 4]", "[50, 96]"}[turn])));
    for (int side = 0; side < 4; ++side) {
      CHECK(std::abs(here.number(std::string("/report/edges/") + outlets[side]) - (side == turn ? 10 : 0)) < 0.04);
    }
  }
}

TEST_CASE("coarse grids and corrections reach the same river as plain time stepping, in under half the steps") {
  river::Problem problem({{0, 0}, 1, 600, 40});
  problem.roughness.fill(0.035F);
  for_each_cell(600, 40, [&](int x, int y) {
    problem.bed(x, y) = static_cast<float>(12 - 0.01 * x + 0.02 * square(y - 20 - 5 * std::sin(x / 25.0)) +
                                           0.15 * std::sin(x / 3.0 + y));
  });
  river::Boundary boundary;
  boundary.edges.by_side[0] = river::FedEdge{12, {}, {}, {}};
  apply_boundary(boundary, 0, problem.bed, false, problem);
  const river::Solution quick = river::settle(problem);

  const auto stepper = make_cpu_stepper(problem, river::State(600, 40));
  river::Flow plain(600, 40);
  int steps = 0;
  for (; measure_balance(problem, plain).outflow < 0.997 * 12; steps += 200) stepper->advance(200, plain);
  stepper->advance(2000, plain);
  CHECK(largest_difference(quick.flow.depth, plain.depth) < 0.01);
  CHECK(2 * quick.steps < steps);
}

TEST_CASE("a river that meets the edge at a slant keeps its depth there") {
  const Workspace here;
  const double cosine = std::cos(radians(30));
  const double sine = std::sin(radians(30));
  here.write("terrain.asc", ascii_grid(240, 200, 1, [&](double x, double y) {
               return -0.003 * (x * cosine + y * sine) + 0.012 * square((y - 30) * cosine - x * sine);
             }));
  here.bake(river(R"("edges": {"west": {"discharge": 20}})"));
  const Image depth = here.image("depth");
  const auto on_axis = [&](int x) { return depth[0](x, static_cast<int>(30 + (x + 0.5) * sine / cosine)); };
  CHECK(on_axis(239) == doctest::Approx(on_axis(100)).epsilon(0.05).scale(0));
  // Manning's law for a parabola: Q = (√S/n)·h^(13/6)·B/√a, with B = ∫(1 − t²)^(5/3) dt = 1.1088.
  CHECK(on_axis(100) ==
        doctest::Approx(std::pow(20 * 0.035 * std::sqrt(0.012 / 0.003) / 1.1088, 6.0 / 13)).epsilon(0.06).scale(0));
}

TEST_CASE("nodata is a wall, or with drain an open edge") {
  const Workspace here;
  here.write("terrain.asc",
             ascii_grid(200, 10, 1, [](double x, double /*y*/) { return x > 190 ? -9999 : 10 - 0.002 * x; }));
  here.write("recipe.json", river(R"("edges": {"west": {"discharge": 14}, "north": "wall", "south": "wall"})"));
  here.refuses("riffle bake recipe.json -o out", {"no way out", "nodata"});
  here.ok("riffle bake recipe.json -o out --set terrain.nodata=drain");
  const Image depth = here.image("depth");
  CHECK(depth[0](189, 5) == doctest::Approx(normal_depth(1.4, 0.002)).epsilon(0.03).scale(0));
  CHECK(depth[0](195, 5) == 0);
}

TEST_CASE("water with no way out is an error that names the place") {
  const Workspace here;
  here.write("terrain.asc",
             ascii_grid(60, 60, 1, [](double x, double y) { return 0.01 * (square(x - 40.5) + square(y - 20.5)); }));
  here.write("recipe.json", river(R"("sources": [{"position": [10, 40], "discharge": 2}])"));
  here.refuses("riffle bake recipe.json -o out", {"no way out", "[40.5, 20.5]"});
}

TEST_CASE("a dammed channel does not escape over banks that climb on beyond the map") {
  const Workspace here;
  here.write("terrain.asc", ascii_grid(200, 20, 1, [](double x, double y) {
               return 10 - 0.002 * x + std::max(std::abs(y - 10) - 5, 0.0);
             }));
  here.write("recipe.json", river(R"("sources": [{"position": [5, 10], "discharge": 10}], "edges": {"east": "wall"})"));
  here.refuses("riffle bake recipe.json -o out", {"no way out", "[199.5, "});
}

TEST_CASE("a solve that does not settle is an error that names the place") {
  const Workspace here;
  here.write("recipe.json", small_river(here) + R"(, "step_limit": 100})");
  here.refuses("riffle bake recipe.json -o out", {"does not settle", "depth at [", "step_limit"});
  CHECK_FALSE(std::filesystem::exists(here / "out/manifest.json"));
}

TEST_CASE("an inflow enters through its span, and two levels drive a flow between them") {
  const Workspace here;
  here.write("terrain.asc", ascii_grid(200, 20, 1, [](double x, double /*y*/) { return 10 - 0.002 * x; }));
  here.bake(river(R"("edges": {"west": {"discharge": 14, "span": [15, 20]}})"));
  const Image flow = here.image("flow");
  CHECK(flow[0](0, 17) > 2);
  CHECK(std::abs(flow[0](0, 5)) < 0.3);

  here.bake(river(R"("edges": {"west": {"level": 11}, "east": {"level": 10.6}, "north": "wall", "south": "wall"})"));
  CHECK(here.number("/report/inflow") == doctest::Approx(20 * std::sqrt(0.002) / 0.035).epsilon(0.03));
}

}  // namespace riffle::test
