// Splines, base meshes, paint, guides and drafts.
#include <fmt/format.h>

#include "core/placement.hpp"
#include "support/property.hpp"
#include "support/terrain.hpp"

namespace riffle::test {
namespace {

/// A bake's water, asked in world coordinates.
class Water {
 public:
  explicit Water(const Workspace& here, const std::string& folder = "out")
      : grid_{{here.number("/grid/origin/0", folder), here.number("/grid/origin/1", folder)},
              here.number("/grid/cell_size", folder)},
        depth_(here.image("depth", folder)),
        flow_(here.image("flow", folder)) {}

  [[nodiscard]] float at(const Plane& plane, Point point) const {
    const auto [x, y] = grid_.to_cells(point);
    return sample(plane, static_cast<float>(x), static_cast<float>(y));
  }
  [[nodiscard]] float depth(Point point) const { return at(depth_[0], point); }
  [[nodiscard]] float flow(int axis, Point point) const { return at(flow_[axis], point); }

  /// Eastward, through a line at `east`.
  [[nodiscard]] double discharge(double east, double south = -1e9, double north = 1e9) const {
    const auto x = static_cast<int>(std::lround(grid_.to_cells({east, 0})[0]));
    double sum = 0;
    for (int y = 0; y < depth_[0].height(); ++y) {
      if (const double at = grid_.centre(x, y)[1]; at > south && at < north)
        sum += depth_[0](x, y) * flow_[0](x, y) * grid_.cell_size;
    }
    return sum;
  }

 private:
  Placement grid_;
  Image depth_;
  Image flow_;
};

auto within(double share, double value) { return doctest::Approx(value).epsilon(share).scale(0); }

std::string example(const std::string& name) {
  return fmt::format("'{}'", (source_folder() / "examples" / name / "recipe.json").string());
}

constexpr const char* maps = R"( --set 'outputs=["flow", "height", "depth", "terrain"]')";

}  // namespace

TEST_CASE("splines alone make a river whose fork and tributary conserve water") {
  const Workspace here;
  here.ok("riffle bake " + example("splines") + " -o out" + maps + " && riffle check out");
  const Water water(here);
  for (const double east : {6.0, 12.0, 30.0, 47.0, 60.0}) CHECK_MESSAGE(water.discharge(east) == within(0.03, 9), east);
  CHECK(water.discharge(52, 33) > 1.5);
  CHECK(water.discharge(52, 0, 33) > 4);
  CHECK(water.discharge(95) == within(0.03, 10.5));
  CHECK(water.depth({12, 30.5}) == 0);
  CHECK(water.at(here.image("height")[0], {0.5, 30}) == within(0.01, 2.4));
  CHECK(water.at(here.image("height")[0], {99.5, 31}) == within(0.02, 1));
}

TEST_CASE("a spline carves a hill, banks up a hollow, exports the ground, and can be solved") {
  const Workspace here;
  const auto land = [](double x, double y) { return 5 - 0.004 * x + 2 * std::sin(x / 15) + 0.01 * y; };
  here.write("terrain.asc", ascii_grid(200, 120, 0.5, land));
  const std::string recipe =
      R"({"kind": "river", "terrain": {"path": "terrain.asc"}, "splines": [{"width": 8, "depth": 1, "discharge": 5,
      "points": [{"position": [-10, 30], "elevation": 5}, {"position": [110, 30], "elevation": 4.76}]}])";
  here.bake(recipe + "}", "out", R"(--draft)");
  CHECK(here.json("/outputs/terrain/files") == R"(["terrain.exr"])");
  here.bake(recipe + "}", "out", maps);
  const Water drawn(here);
  const Image ground = here.image("terrain");
  for (const double east : {24.0, 70.0}) {
    const double level = 5 - 0.002 * (east + 10);
    CHECK(drawn.at(ground[0], {east, 30}) == within(2e-3, level - 1));
    CHECK(drawn.at(ground[0], {east, 32}) == within(2e-3, level - 0.75));
    CHECK(drawn.at(ground[0], {east, 35.5}) > level + 0.15);
    CHECK(drawn.at(ground[0], {east, 3}) == within(1e-3, land(east, 3)));
    CHECK(drawn.discharge(east) == within(0.02, 5));
  }

  // Without levees it still cuts the hill, and leaves the hollow as it was.
  here.bake(recipe + "}", "cut", "--set splines.0.levees=false --set outputs=[terrain]");
  const Image cut = here.image("terrain", "cut");
  CHECK(drawn.at(cut[0], {24, 30}) == within(2e-3, drawn.at(ground[0], {24, 30})));
  for (const double north : {30.0, 35.5}) CHECK(drawn.at(cut[0], {70, north}) == within(1e-3, land(70, north)));

  // Manning's law gives this parabola its depth of 1 m at 5.8 m³/s.
  here.bake(recipe + R"(, "edges": {"west": {"discharge": 5.8, "span": [26, 34]}}})", "out",
            std::string(maps) + " --set splines.0.levees=true");
  CHECK(here.json("/report/converged") == "true");
  CHECK(Water(here).depth({50, 30}) == within(0.04, 1));
  CHECK(here.ok("riffle validate recipe.json --json").find(R"("levees": false)") != std::string::npos);
  here.refuses("riffle validate recipe.json --set splines.0.points.1.elevation=6", {"splines.0", "uphill"});
}

TEST_CASE("hard splines carry their discharge, or are refused with the cause") {
  const Workspace here;
  const auto bake = [&](const std::string& splines) {
    here.bake(R"({"kind": "river", "cell_size": 0.5, "splines": [)" + splines + "]}", "out", maps);
    here.ok("riffle check out");
    return Water(here);
  };
  const auto spline = [](const std::vector<std::vector<double>>& points) {
    std::vector<std::string> listed;
    listed.reserve(points.size());
    for (const std::vector<double>& point : points) {
      listed.push_back(fmt::format(R"({{"position": [{}, {}]{}}})", point[0], point[1],
                                   point.size() > 2 ? fmt::format(R"(, "elevation": {})", point[2]) : ""));
    }
    return fmt::format(R"({{"width": 5, "discharge": 2, "points": [{}]}})", fmt::join(listed, ", "));
  };
  const std::string straight = spline({{0, 10, 2}, {40, 10}, {80, 10, 1}});

  SUBCASE("a hairpin") {
    const Water water = bake(spline({{0, 10, 2}, {40, 10}, {45, 15}, {40, 20}, {0, 20, 1}}));
    CHECK(water.discharge(20, -99, 15) == within(0.02, 2));
    CHECK(water.discharge(20, 15) == within(0.02, -2));
  }
  SUBCASE("a crossing, and a waterfall") {
    CHECK(bake(spline({{0, 10, 0.5}, {40, 10}, {50, 25}, {30, 35}, {25, 20}, {25, -10}, {70, -20, 0}})).discharge(62) ==
          within(0.03, 2));
    const Water water = bake(spline({{0, 10, 20}, {30, 10, 19.8}, {31, 10, 1}, {60, 10, 0.8}}));
    for (const double east : {15.0, 30.5, 45.0}) CHECK(water.discharge(east) == within(0.03, 2));
    here.ok("riffle bake recipe.json -o white --set outputs=[foam]");
    CHECK(water.at(here.image("foam", "white")[0], {32, 10}) > 0.5F);
    CHECK(water.at(here.image("foam", "white")[0], {15, 10}) < 0.1F);
    // No mound at the brink, and no pit at the foot.
    const Image height = here.image("height");
    for (int step = 40; step < 80; ++step) {
      for (const double north : {10.0, 11.8})
        CHECK(water.at(height[0], {0.5 * step + 0.5, north}) <= water.at(height[0], {0.5 * step, north}) + 0.02);
    }
  }
  SUBCASE("a tributary and a fork that are listed before their river") {
    const std::string branches = spline({{50, -20, 3}, {65, 10}}) + "," + spline({{10, 10}, {25, 25}, {40, 10}});
    bake(straight + "," + branches);
    const Image river_first = here.image("height");
    CHECK(bake(branches + "," + straight).discharge(75) == within(0.03, 4));
    CHECK(largest_difference(here.image("height"), river_first) < 1e-3);
  }
  SUBCASE("one that is mostly off the map") {
    here.write("terrain.asc", ascii_grid(64, 40, 1, [](double x, double /*y*/) { return -0.01 * x; }));
    here.bake(river(R"("splines": [)" + spline({{-900, 20}, {0, 20}, {64, 20}, {900, 20}}) + "]"));
    CHECK(Water(here).discharge(32) == within(0.03, 2));
  }
  SUBCASE("those that cannot flow") {
    bake(straight);
    here.write("dam.obj", box(-2, -30, -10, 2, 30, 30));
    const auto refuses = [&](const std::string& change, const std::vector<std::string>& words) {
      here.refuses("riffle bake recipe.json -o out --set '" + change + "'", words);
    };
    refuses(R"(obstacles=[{"path": "dam.obj", "up": "z", "position": [40, 10, 0]}])", {"splines.0", "get past [37"});
    refuses(R"(obstacles=[{"path": "dam.obj", "up": "z", "position": [0, 10, 0]}])", {"splines.0", "starts under"});
    refuses("splines=[" + spline({{0, 10, 2}, {40, 10}, {50, 25}, {30, 35}, {25, 7, 1}}) + "]",
            {"splines.0", "its own water"});
    refuses("splines=[" + spline({{0, 10, 3}, {40, 10}, {50, 25}, {30, 35}, {25, 20}, {25, -10}, {70, -20, 0}}) + "]",
            {"splines.0", "crosses itself"});
    refuses("splines=[" + straight + "," + spline({{40, -30, 6}, {40, 50, 5}}) + "]",
            {"splines.1", "crosses splines.0 at [40.0, "});
    refuses("splines.0.points.1.elevation=9", {"splines.0", "uphill", "point 1"});
    refuses("splines.0.width=0.3", {"splines.0", "0.3 m wide", "cell_size"});
    refuses("splines.0.discharge=1e5", {"m/s", "discharges"});
  }
}

TEST_CASE("any winding spline carries its discharge, in the same bytes at any thread count") {
  const Workspace here;
  CHECK(holds_for(12, [&] {
    const double discharge = between(0.1, 20);
    std::vector<std::string> points(5);
    for (int index = 0; index < 5; ++index) {
      const std::array drawn{between(-20, 20), between(3, 9), between(0, 2)};
      points[index] = fmt::format(R"({{"position": [{}, {}], "width": {}, "elevation": {}}})", 25 * index,
                                  index == 0 ? 0 : drawn[0], drawn[1], drawn[2] - 2 * index);
    }
    const std::string recipe = fmt::format(
        R"({{"kind": "river", "cell_size": 0.5, "outputs": ["flow", "depth", "foam"], "splines": [{{"discharge": {}, "points": [{}]}}]}})",
        discharge, fmt::join(points, ", "));
    RC_LOG() << recipe;
    here.require_same_bytes(recipe);
    here.ok("riffle check one");
    const Water water(here, "one");
    for (const double east : {20.0, 50.0, 80.0}) RC_ASSERT(std::abs(water.discharge(east) / discharge - 1) < 0.05);
  }));
}

TEST_CASE("a closed spline circles") {
  const Workspace here;
  here.ok("riffle bake " + example("circular") + " -o out" + maps);
  const Water water(here);
  CHECK(water.discharge(0, -20, 0) == within(0.08, 4));
  CHECK(water.discharge(0, 0, 20) == within(0.01, -water.discharge(0, -20, 0)));
  // The eddy turns the outer side back.
  CHECK(water.flow(1, {16, 0}) < -0.3F);
  CHECK(water.flow(1, {12, 0}) > 1);
}

TEST_CASE("a base mesh's vertex colours give the flow, which goes round a rock") {
  const Workspace here;
  here.write("strip.obj",
             "v 0 0 2 1 0.5 0.5\nv 40 0 1 1 0.5 0.5\nv 40 10 1 1 0.5 0.5\nv 0 10 2 1 0.5 0.5\nf 1 2 3 4\n");
  here.write("rock.obj", prism(1.5, -2, 4));
  const std::string recipe =
      R"({"kind": "river", "cell_size": 0.25, "base_mesh": {"path": "strip.obj", "up": "z", "speed": 3})";
  here.bake(recipe + "}", "out", maps);
  CHECK(Water(here).flow(0, {20, 5}) == within(0.01, 1.5));
  CHECK(Water(here).depth({20, 5}) == within(0.01, 1));
  CHECK(Water(here).at(here.image("height")[0], {10, 5}) == within(1e-3, 1.75));
  here.bake(recipe + R"(, "obstacles": [{"path": "rock.obj", "up": "z", "position": [20, 5, 0]}]})", "out", maps);
  const Water water(here);
  CHECK(water.discharge(20) == within(0.02, water.discharge(5)));
  CHECK(water.flow(0, {18.2, 5}) < 0.6F);
  CHECK(water.flow(0, {20, 7}) > 2);
  here.refuses("riffle validate recipe.json --set base_mesh.path=rock.obj", {"base_mesh.path", "colour"});
}

TEST_CASE("a painted flow conserves water and goes round rocks, and guides keep the discharge") {
  const Workspace here;
  const std::string recipe = small_river(here) + R"(, "outputs": ["flow", "depth"], )";
  here.write("east.ppm", "P3 1 1 255 192 128 0\n");
  here.write("still.ppm", "P3 1 1 255 128 128 0\n");
  here.write("half.pgm", "P2 1 1 255 51\n");
  here.bake(recipe + R"("paint": [{"map": "flow", "path": "east.ppm", "range": [-2, 2]}]})");
  const Water painted(here);
  for (const double east : {30.0, 50.0, 100.0}) CHECK(painted.discharge(east) == within(0.02, painted.discharge(10)));
  CHECK(painted.flow(0, {90, 12}) == within(0.1, 1));
  CHECK(painted.flow(0, {48.2, 12}) < 0.4F);
  CHECK(painted.flow(1, {48.6, 13.4}) > 0.3F);
  here.refuses("riffle validate recipe.json --set paint.0.range=null", {"paint.0.range", "m/s"});
  here.refuses("riffle validate recipe.json --set paint.0.path=half.pgm", {"paint.0.path", "grey"});
  here.bake(recipe + R"("paint": [{"map": "flow", "path": "still.ppm", "range": [-2, 2]}]})");
  CHECK(rms_of(here.image("flow")[0]) == 0);
  here.bake(recipe + R"("paint": [{"map": "flow", "path": "half.pgm", "mode": "scale", "range": [0, 2.5]}]})");
  CHECK(Water(here).discharge(80) == within(0.02, 6));

  const std::string steered =
      recipe +
      R"("guides": [{"points": [[75, 9], [85, 15]], "radius": 3}], "vortices": [{"position": [20, 12], "radius": 5, "speed": 2.5}]})";
  here.bake(steered);
  const Water guided(here);
  for (const double east : {20.0, 22.0, 78.0, 82.0}) CHECK(guided.discharge(east) == within(0.02, 12));
  CHECK(guided.flow(1, {80, 12}) > 0.25F);
  CHECK(guided.flow(0, {20, 14.2}) < -0.5F);
  here.require_same_bytes(steered);
}

TEST_CASE("paint replaces, scales and adds to each control map, under its alpha and within its region") {
  const Workspace here;
  const std::string recipe =
      small_river(here) + R"(, "outputs": ["height", "depth", "foam", "mask", "amplitude", "modulation"])";
  here.bake(recipe + "}", "plain");
  // Its north half is opaque, and its south half clear.
  here.ok(
      "oiiotool --pattern constant:color=0.5,0.5,0.5,1 240x48 4 --fill:color=0,0,0,0 240x24+0+24 -d half -o half.exr");
  here.bake(
      recipe +
      R"(, "paint": [{"map": "foam", "path": "half.exr"}, {"map": "mask", "path": "half.exr", "mode": "scale", "region": [60, 0, 120, 24]},
      {"map": "modulation", "path": "half.exr", "channel": 1}, {"map": "amplitude", "path": "half.exr", "channel": 2, "range": [0, 0.5]}]})");
  const auto both = [&](const char* output, int channel, int x, int y) {
    return std::pair(here.image(output)[channel](x, y), here.image(output, "plain")[channel](x, y));
  };
  CHECK(both("foam", 0, 30, 28).first == 0.5F);
  CHECK(both("foam", 0, 104, 20).first == both("foam", 0, 104, 20).second);
  CHECK(both("mask", 0, 200, 28).first == 0.5F);
  CHECK(both("mask", 0, 30, 28).first == 1);
  CHECK(both("modulation", 1, 30, 28).first == 0.5F);
  CHECK(both("modulation", 0, 30, 28).first == both("modulation", 0, 30, 28).second);
  CHECK(both("amplitude", 2, 30, 28).first == 0.25F);

  here.bake(recipe + R"(, "paint": [{"map": "height", "path": "half.exr", "mode": "add"}]})");
  const auto [raised, before] = both("height", 0, 30, 28);
  CHECK(raised - before == within(0.01, 0.5));
  CHECK(both("depth", 0, 30, 38).second == 0);
  CHECK(both("depth", 0, 30, 38).first > 0.1F);
}

TEST_CASE("a draft is a coarser bake of the same river, with a small still") {
  const Workspace here;
  here.ok(
      R"(riffle bake meander -o full --set 'outputs=["flow", "depth"]' && riffle bake meander --draft -o out && riffle check out)");
  CHECK(here.number("/grid/cell_size") > here.number("/grid/cell_size", "full"));
  CHECK(here.json("/outputs/preview/files") == R"(["preview.png","preview_flow.png"])");
  const auto volume = [&](const std::string& folder) { return mean_of(here.image("depth", folder)[0]); };
  CHECK(volume("out") == within(0.1, volume("full")));
  for (const std::string preset : {"storm", "pond", "window", "ripples-rain", "puddles-rain"})
    here.ok(fmt::format("riffle bake {0} --draft -o {0} && riffle check {0}", preset));
}

}  // namespace riffle::test
