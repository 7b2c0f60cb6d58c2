#include "core/noise.hpp"
#include "support/property.hpp"
#include "support/terrain.hpp"

namespace riffle::test {
namespace {

double valley(double x, double y) { return -0.004 * x + 0.02 * square(y - 32); }

/// Bakes 160 × 64 m, and requires a balanced river of sane speed that `check` accepts.
void require_river(const Workspace& here, const Elevation& ground, double discharge, double top_speed) {
  here.write("terrain.asc", ascii_grid(160, 64, 1, ground));
  here.bake(river(fmt::format(R"("sources": [{{"position": [8.5, 32.5], "discharge": {}}}])", discharge)));
  here.ok("riffle check out");
  CHECK(here.number("/report/outflow") == doctest::Approx(discharge).epsilon(0.005).scale(0));
  CHECK(largest_difference(here.image("flow"), make_image(160, 64, 2)) < top_speed);
}

}  // namespace

TEST_CASE("hard terrain settles into balance") {
  const Workspace here;
  SUBCASE("a 30 m waterfall") {
    require_river(
        here, [](double x, double y) { return valley(x, y) + (x < 70 ? 30 : 0); }, 10, 25);
  }
  SUBCASE("a flat plain") {
    require_river(
        here, [](double /*x*/, double /*y*/) { return 5; }, 5, 3);
  }
  SUBCASE("terraces") {
    require_river(
        here, [](double x, double y) { return 0.3 * std::round(valley(x, y) / 0.3); }, 5, 4);
  }
  SUBCASE("noise") {
    require_river(
        here,
        [](double x, double y) {
          return 3 * valley(x, y) + 0.8 * Random(static_cast<unsigned>(x)).uniform(static_cast<int>(y));
        },
        10, 9);
  }
  SUBCASE("a channel one cell wide") {
    require_river(
        here, [](double x, double y) { return -0.004 * x + (y == 32.5 ? 0 : 6); }, 3, 4);
  }
  SUBCASE("a 500 m cliff") {
    require_river(
        here, [](double x, double y) { return valley(x, y) + (x < 70 ? 500 : 0); }, 10, 25);
  }
  SUBCASE("a shaft 1 km deep") {
    require_river(
        here, [](double x, double y) { return valley(x, y) - (std::hypot(x - 60, y - 32) < 4 ? 1000 : 0); }, 5, 3);
  }
  SUBCASE("a chequerboard of pillars") {
    require_river(
        here, [](double x, double y) { return valley(x, y) + 3 * (static_cast<int>(x + y) % 2); }, 2, 12);
  }
  SUBCASE("a trickle") { require_river(here, valley, 0.001, 0.5); }
  SUBCASE("a flood") { require_river(here, valley, 1500, 20); }
}

TEST_CASE("any rough valley carries its discharge, in the same bytes at any thread count") {
  const Workspace here;
  CHECK(holds_for(12, [&] {
    const double slope = between(0.002, 0.2);
    const double relief = between(0, 1.5);
    const double terrace = between(0.001, 0.5);
    const double cliff = between(0, 20);
    const double discharge = std::pow(10, between(-1, 2));
    const Random random(*rc::gen::arbitrary<unsigned>());
    here.write("terrain.asc", ascii_grid(64, 32, 1, [&](double x, double y) {
                 const double noise = x < 56 ? random.uniform(static_cast<int>(x) + 64 * static_cast<int>(y)) : 0;
                 const double ground = 0.04 * square(y - 16) + relief * noise + (x < 30 ? cliff : 0);
                 return terrace * std::round(ground / terrace) - slope * x;
               }));
    here.require_same_bytes(
        river(fmt::format(R"("edges": {{"west": {{"discharge": {}}}, "north": "wall", "south": "wall"}})", discharge)));
    here.ok("riffle check one");
    const Image depth = here.image("depth", "one");
    const Image flow = here.image("flow", "one");
    double carried = 0;
    for (int y = 0; y < 32; ++y) carried += depth[0](60, y) * flow[0](60, y);
    RC_ASSERT(std::abs(here.number("/report/outflow", "one") / discharge - 1) < 0.005);
    RC_ASSERT(std::abs(carried / discharge - 1) < 0.03);
  }));
}

TEST_CASE("a wide lake in the river's path rises to the head that its outlet needs") {
  const Workspace here;
  // A 500 m lake spills over a sill 4 m wide into a steep chute.
  here.write("terrain.asc", ascii_grid(300, 250, 2, [](double x, double y) {
               if (x < 500) return -5.0;
               return std::abs(y - 250) > 2 ? 10 : -0.05 * std::max(x - 510, 0.0);
             }));
  here.bake(river(
      R"("roughness": 0.01, "sources": [{"position": [50, 100], "discharge": 2}], "edges": {"west": "wall", "north": "wall", "south": "wall"})"));
  // A broad-crested weir needs 1.5 critical depths of head; a square-edged entrance loses some more.
  const double head = here.image("height")[0](100, 125) / std::cbrt(0.25 / 9.81);
  CHECK(head > 1.5);
  CHECK(head < 2.1);
  CHECK(here.number("/report/simulated_seconds") < 10'000);
}

TEST_CASE("two rivers join, and ponds that neither reaches stay dry") {
  const Workspace here;
  here.write("terrain.asc", ascii_grid(160, 96, 1, [](double x, double y) {
               const double pond = std::hypot(x - 130, y - 85) < 5 ? -40 : 0;
               return -0.006 * x + std::min(0.04 * square(std::abs(y - 48) - std::max(80 - x, 0.0) / 3), 4.0) + pond;
             }));
  here.bake(river(R"("sources": [{"position": [9, 72], "discharge": 4}, {"position": [9, 24], "discharge": 7}])"));
  CHECK(here.number("/report/edges/east") == doctest::Approx(11).epsilon(0.005));
  CHECK(here.image("depth")[0](130, 85) == 0);
}

}  // namespace riffle::test
