#include <cstring>
#include <nlohmann/json.hpp>

#include "core/machine.hpp"
#include "core/random.hpp"
#include "surface/waters.hpp"

namespace riffle::test {
namespace {

using namespace surface;

std::vector<Vector2> scattered(int count, Vector2 low, Vector2 high) {
  const Random random(5);
  std::vector<Vector2> points(count);
  for (int index = 0; index < count; ++index) {
    points[index] = {std::lerp(low[0], high[0], double{random.uniform(2 * index)}),
                     std::lerp(low[1], high[1], double{random.uniform(2 * index + 1)})};
  }
  return points;
}

/// How far above or below each drawn vertex a probe there finds the water.
std::vector<double> misses_at_vertices(const Water& water, Moment& moment, const Camera& camera) {
  const Vector3 origin = water.origin();
  std::vector<double> misses;
  for (const Patch& patch : moment.select(camera)) {
    for (const Vertex& vertex : vertices_of(moment, patch, camera.eye)) {
      const Reading reading = moment.probe({origin[0] + vertex.position[0], origin[1] + vertex.position[1]});
      misses.push_back(std::abs(reading.height - origin[2] - vertex.position[2]));
    }
  }
  return misses;
}

}  // namespace

TEST_CASE("a probe finds the trochoid of a Gerstner wave, its normal and its orbits, in any tile and loop") {
  const Workspace here;
  bake_swell(here);
  const Water water(here / "out");
  constexpr double k = 2 * pi / 16;
  constexpr double omega = 2 * pi / 3.2;
  const Image first = here.image("displacement");
  const double phase = std::atan2(first[2](0, 0), first[0](0, 0)) - k * 0.125;
  for (const double time : {0.0, 0.77, -5.31, 1e6 + 0.4}) {
    const Moment moment(water, time);
    for (const Vector2& rest : scattered(200, {-100, -100}, {100, 100})) {
      const double angle = k * rest[0] - omega * time + phase;
      const Reading reading = moment.probe({rest[0] + std::cos(angle), rest[1]});
      CHECK(std::abs(reading.height - std::sin(angle)) < 0.004);
      CHECK(std::abs(reading.normal[0] / reading.normal[2] + k * std::cos(angle) / (1 - k * std::sin(angle))) < 0.006);
      CHECK(std::abs(reading.velocity[0] - omega * std::sin(angle)) < 0.01);
      CHECK(std::abs(reading.velocity[2] + omega * std::cos(angle)) < 0.01);
      CHECK(std::isinf(reading.depth));
    }
  }
}

TEST_CASE("a probe of a river's tiles finds the baked displacement, flow and depth") {
  const Workspace here;
  bake_reach(here, surface_outputs);
  bake_reach(here, R"("outputs": ["height", "depth", "flow", "displacement"])", "frames");
  const Image shift = std::move(here.frames("displacement", "frames")[5]);
  const Image height = here.image("height");
  const Image depth = here.image("depth");
  const Image flow = here.image("flow");
  REQUIRE(rms_of(shift[0]) > 0.003);
  for (const char* folder : {"out", "frames"}) {
    const Moment moment(Water(here / folder), 4.0 * 5 / 16);
    for (int x = 5; x < 480; x += 7) {
      for (int y = 3; y < 192; y += 11) {
        const Vector2 centre{30 + (x + 0.5) / 8, (y + 0.5) / 8};
        const Reading carried = moment.probe({centre[0] + shift[0](x, y), centre[1] + shift[1](x, y)});
        CHECK(std::abs(carried.height - height[0](x, y) - shift[2](x, y)) < 1.5e-3);
        const Reading reading = moment.probe(centre);
        CHECK(reading.is_wet() == (depth[0](x, y) > 0));
        if (!reading.is_wet()) continue;
        CHECK(std::abs(reading.height - reading.depth - (height[0](x, y) - depth[0](x, y))) < 1e-4);
        CHECK(std::hypot(reading.velocity[0] - flow[0](x, y), reading.velocity[1] - flow[1](x, y)) < 1e-4);
      }
    }
    CHECK(moment.probe({29, 12}).depth == 0);
    CHECK(moment.probe({-1e9, 1e9}).depth == 0);
  }
}

TEST_CASE("a float sits on the drawn vertices of a disturbed river, and of a storm") {
  const Workspace here;
  bake_reach(here, surface_outputs);
  const Water river(here / "out");
  const std::array effects{Effect{{62, 12}, 0.8, 0.2, 2}};
  const std::array capsules{Capsule{{58, 11, 1.6}, {59, 13, 1.6}, 0.5, {2, 0}}};
  const std::array hulls{Hull{{66, 12, 1.3}, 30}};
  Moment moment(river, 1.13, {effects, capsules, hulls});
  CHECK(quantile(misses_at_vertices(river, moment, {{60, 12, 3}, {}, 9}), 1) < 2e-3);

  here.ok(
      "riffle bake storm -o storm --set resolution=128 --set loop.frames=8 --set "
      "'outputs=[\"displacement\", \"patches\"]'");
  const Water sea(here / "storm");
  Moment stormy(sea, 0);
  CHECK(quantile(misses_at_vertices(sea, stormy, {{0, 0, 10}, {}, sea.extent()[0] / 2}), 1) < 0.02);
}

TEST_CASE("a batch gives the bits of single probes, on AVX2 too") {
  const Workspace here;
  bake_reach(here, surface_outputs);
  const std::array effects{Effect{{62, 12}, 0.8, 0.2, 2}};
  const std::array hulls{Hull{{66, 12, 1.3}, 30}};
  const Water water(here / "out");
  const std::vector<Vector2> points = scattered(1003, {25, -2}, {95, 26});
  std::vector<Reading> batch(points.size());
  limit_to_avx2(true);
  Moment(water, 2.3, {effects, {}, hulls}).probe(points, batch);
  limit_to_avx2(false);
  const Moment moment(water, 2.3, {effects, {}, hulls});
  for (std::size_t index = 0; index < points.size(); ++index) {
    const Reading single = moment.probe(points[index]);
    const Reading& other = batch[index];
    CHECK(std::tie(single.height, single.normal, single.depth, single.velocity) ==
          std::tie(other.height, other.normal, other.depth, other.velocity));
  }
  CHECK_THROWS_WITH(static_cast<void>(moment.probe({NAN, 0})), doctest::Contains("not allowed"));
  CHECK_THROWS_WITH(moment.probe(points, {}), doctest::Contains("1003 points"));
}

TEST_CASE("every target, format and tiling gives the same water") {
  const Workspace here;
  bake_reach(here, surface_outputs);
  const std::vector<Vector2> points = scattered(300, {31, 8}, {89, 16});
  const auto probe = [&](const char* folder) {
    std::vector<Reading> readings(points.size());
    Moment(Water(here / folder), 1.3).probe(points, readings);
    return readings;
  };
  const std::vector<Reading> generic = probe("out");
  for (const std::string keys :
       {R"("target": "unreal")", R"("target": "unity-mobile")", R"("target": "threejs", "layout": "array")",
        R"("target": "hdrp")", R"("target": "godot", "tile_size": 128)"}) {
    CAPTURE(keys);
    bake_reach(here, fmt::format("{}, {}", surface_outputs, keys), "other");
    const std::vector<Reading> other = probe("other");
    for (std::size_t index = 0; index < points.size(); ++index) {
      // Eight bits hold the flow to 2 cm/s, which shifts the waves a little.
      CHECK(std::abs(other[index].height - generic[index].height) < 0.01);
      for (const int axis : {0, 1}) CHECK(std::abs(other[index].velocity[axis] - generic[index].velocity[axis]) < 0.03);
    }
    here.ok("riffle patches other --eye 50,5,4 --mesh view.glb");
  }
}

TEST_CASE("riffle probe prints one point or a table, and names what is missing") {
  const Workspace here;
  bake_reach(here, surface_outputs);
  const Reading expected = Moment(Water(here / "out"), 1.5).probe({60, 12});
  const auto result = nlohmann::json::parse(here.ok("riffle probe out --at 60,12 --time 1.5 --json"));
  CHECK(result["height"].get<double>() == doctest::Approx(expected.height));
  CHECK(result["depth"].get<double>() == doctest::Approx(expected.depth));
  CHECK(result["normal"][2].get<double>() == doctest::Approx(expected.normal[2]));
  CHECK(result["velocity"][0].get<double>() == doctest::Approx(expected.velocity[0]));
  CHECK(here.ok("riffle probe out --at 60,0.5").find("dry") != std::string::npos);
  here.write("points.csv", "\xEF\xBB\xBFx,y\r\n60, 12\r\n\r\n0 0\r\n");
  CHECK(here.ok("riffle probe out --points points.csv --time 1.5")
            .find(fmt::format("\n60,12,{:.6f},", expected.height)) != std::string::npos);

  here.write("points.csv", "60,12\n60;12\n");
  here.refuses("riffle probe out --points points.csv", {"points.csv", "line 2"});
  here.refuses("riffle probe out --at 5,5", {"outside the map", "30, 0"});
  here.refuses("riffle probe out", {"--at"});
  bake_reach(here, R"("outputs": ["height"])");
  here.refuses("riffle probe out --at 60,12", {"depth", "outputs"});
  here.refuses("riffle patches out --eye 60,12,5", {"patches", "outputs"});
  here.bake(R"({"kind": "ripples", "outputs": ["spots"]})", "rain");
  here.refuses("riffle probe rain --at 0,0", {"ripples", "no surface"});
}

}  // namespace riffle::test
