#include <nlohmann/json.hpp>

#include "core/random.hpp"
#include "surface/waters.hpp"

namespace riffle::test {
namespace {

using namespace surface;

/// By the Vulkan specification's formula.
double small_float(std::uint32_t bits, int mantissa_bits) {
  const int exponent = static_cast<int>(bits >> mantissa_bits) & 31;
  const double mantissa = std::ldexp(bits % (1U << mantissa_bits), -mantissa_bits);
  return exponent == 0 ? std::ldexp(mantissa, -14) : std::ldexp(1 + mantissa, exponent - 15);
}

Water flat_water(const Workspace& here) {
  here.bake(R"({"kind": "waves", "size": 16, "resolution": 128, "loop": {"seconds": 1.6, "frames": 2},
                "layers": [{"type": "gerstner", "wavelength": 4, "amplitude": 0}], "outputs": ["displacement", "patches"]})");
  return Water(here / "out");
}

/// The height of the hull's bottom over a point inside its outline, by plain geometry: straight sides, then two arcs
/// through the stem. It is judged only where the sides are nearer than the stern.
std::optional<double> bottom_over(const Hull& hull, double east, double north) {
  const double turn = radians(hull.heading);
  const double ahead = (east - hull.keel[0]) * std::cos(turn) + (north - hull.keel[1]) * std::sin(turn);
  const double port = (north - hull.keel[1]) * std::cos(turn) - (east - hull.keel[0]) * std::sin(turn);
  const double half = hull.beam / 2;
  const double radius = (square(hull.bow) + square(half)) / hull.beam;
  const double past = std::max(ahead - (hull.length / 2 - hull.bow), 0.0);
  const double inside = std::min(radius - std::hypot(past, std::abs(port) + radius - half), ahead + hull.length / 2);
  if (inside < 0) return {};
  return hull.keel[2] + ahead * std::tan(radians(hull.pitch)) + port * std::tan(radians(hull.roll)) +
         hull.rise * square(1 - inside / half);
}

const std::string keyed = R"("interactions": {
    "splashes": [{"time": 3, "position": [70, 12], "amplitude": 0.2}],
    "capsules": [{"radius": 0.6, "keys": [{"time": 0, "from": [40, 11, 0], "to": [40, 13, 0]},
                                          {"time": 2, "from": [43, 11, 0], "to": [43, 13, 0]},
                                          {"time": 4, "from": [40, 11, 0], "to": [40, 13, 0]}]}],
    "hulls": [{"wake": 0.04, "keys": [{"time": 0, "position": [56, 12], "draft": 0.5},
                                      {"time": 4, "position": [64, 12], "draft": 0.5}]}]})";

}  // namespace

TEST_CASE("the offset buffer holds 1 + offset / range as R11G11B10 floats, and moves the water by that") {
  const Workspace here;
  const Water water = flat_water(here);
  const std::array effects{Effect{{3.05, 3.05}, 1, 0.3, 0, 0.5}, Effect{{7.05, 3.05}, 1, -0.8, 0, 0}};
  const Moment moment(water, 0, {effects, {}, {}, OffsetArea{{0, 0}, 0.1, 100, 60, 0.5}});
  const std::span row = moment.offset_row(30);
  CHECK(row[5] == (0x3c0U | 0x3c0U << 11U | 0x1e0U << 22U));
  CHECK(std::abs(small_float(row[30], 6) - 1.6) <= 1.0 / 128);
  // Half way out, the height is 9/16 of the peak, and the pull inward half of that.
  CHECK(std::abs(small_float(row[35] >> 11U, 6) - (1 - 0.3 * 9 / 32 / 0.5)) <= 1.0 / 256);
  CHECK(std::abs(small_float(moment.offset_row(25)[30] >> 22U, 5) - (1 + 0.3 * 9 / 32 / 0.5)) <= 1.0 / 64);
  CHECK(std::abs(moment.probe({3.05, 3.05}).height - 0.3) < 0.004);
  CHECK(moment.probe({7.05, 3.05}).height == doctest::Approx(-0.5));
  CHECK(moment.probe({5.05, 3.05}).height == 0);
  CHECK(moment.probe({-4, 3}).height == 0);
  // The default range fits the deepest trough.
  CHECK(std::abs(Moment(water, 0, {effects}).probe({7.05, 3.05}).height + 0.8) < 0.015);
}

TEST_CASE("a capsule dips the water to its underside, raises it by the velocity head, and touches only what is near") {
  const Workspace here;
  const Water water = flat_water(here);
  const std::array capsules{Capsule{{5, 4, 0}, {5, 6, 0}, 0.5, {1.5, 0}}, Capsule{{9, 9, 3}, {9, 9, 4}, 0.5}};
  Moment moment(water, 0, {.capsules = capsules});
  CHECK(moment.probe({5, 5}).height == doctest::Approx(-0.5));
  CHECK(moment.probe({5.65, 5}).height - moment.probe({4.35, 5}).height == doctest::Approx(1.5 * 1.5 / 9.81));
  CHECK(moment.probe({6.01, 5}).height == 0);
  CHECK(moment.probe({9, 9}).height == 0);
  int touched = 0;
  for (const Patch& patch : moment.select({{5, 5, 2}, {}, 30})) {
    const Vertices vertices = vertices_of(moment, patch, {5, 5, 2});
    if (std::ranges::any_of(vertices, [](const Vertex& vertex) { return vertex.position[2] != 0; }))
      CHECK(patch.capsules.size() == 1);
    touched += static_cast<int>(patch.capsules.size());
  }
  CHECK((touched >= 3 && touched <= 12));

  const std::array flattened{Capsule{{}, {}, 0}};
  CHECK_THROWS_WITH(moment.update(0, {.capsules = flattened}), doctest::Contains("capsule 0: its radius"));
}

TEST_CASE("water that a blast throws into view is not culled") {
  const Workspace here;
  Moment moment(flat_water(here));
  const Camera upward = Camera::perspective({0, 0, 1}, {10, 0, 4}, 20, 1);
  CHECK(moment.select(upward).empty());
  const std::array blast{Effect{{10, 0}, 1.5, 4, 0, 0}};
  moment.update(0, {blast});
  float highest = 0;
  for (const Patch& patch : moment.select(upward)) {
    for (const Vertex& vertex : vertices_of(moment, patch, upward.eye)) highest = std::max(highest, vertex.position[2]);
  }
  CHECK(highest > 3.9F);
}

TEST_CASE("no triangle shows inside a hull, among waves and splashes and at any distance") {
  const Workspace here;
  bake_swell(here, R"(, "patches": {"detail_distance": 12})");
  Moment moment{Water(here / "out")};
  const Random random(2);
  int judged = 0;
  double highest = -1;
  for (int boat = 0; boat < 150; ++boat) {
    const auto any = [&, draw = 0](float low, float high) mutable {
      return random.between(20 * boat + draw++, low, high);
    };
    auto next = any;
    const std::array hulls{Hull{
        {next(0, 32), next(0, 32), next(-1.5, 0)}, next(0, 360), next(-15, 15), next(-15, 15), 9, 3, 3.5, next(0, 1)}};
    const std::array effects{Effect{{hulls[0].keel[0], hulls[0].keel[1]}, 3, 0.7, 0, 0.2}};
    const Vector3 eye{hulls[0].keel[0] + next(-1, 1) * boat, hulls[0].keel[1], 4};
    moment.update(next(0, 3), {effects, {}, hulls, {}, eye});
    for (const Patch& patch : moment.select({eye, {}, 170})) {
      if (patch.hulls.empty()) continue;
      const Vertices vertices = vertices_of(moment, patch, eye);
      for_each_drawn_cell(patch, [&](int column, int row) {
        for (int point = 0; point < 50; ++point) {
          const auto& a = vertices[row * 17 + column].position;
          const auto& b = vertices[row * 17 + column + (point % 2 == 0 ? 1 : 17)].position;
          const auto& c = vertices[row * 17 + column + 18].position;
          const auto [across, along] = std::div(point / 2, 5);
          const auto at = [&, u = across / 4.0F, v = along / 4.0F](int axis) {
            return mix(a[axis], mix(b[axis], c[axis], u), v);
          };
          if (const std::optional bottom = bottom_over(hulls[0], at(0), at(1))) {
            highest = std::max(highest, at(2) - *bottom);
            ++judged;
          }
        }
      });
    }
  }
  CHECK(judged > 50'000);
  CHECK(std::abs(highest) < 1e-4);
}

TEST_CASE("keyframes are baked into the displacement, the boxes and the patch lists, and play at run time alike") {
  const Workspace here;
  bake_reach(here, R"("outputs": ["height", "depth", "flow", "displacement", "patches"], )" + keyed, "frames");
  here.ok("riffle check frames");
  CHECK(here.json("/outputs/displacement/timing/loops", "frames") == "false");
  const Image shift = std::move(here.frames("displacement", "frames")[8]);
  CHECK(std::abs(shift[2](240, 96) + 0.5) < 0.02);
  CHECK(shift[2](104, 96) < -0.4);

  const auto lists = nlohmann::json::parse(here.read("frames/patch_lists.json"))["frames"];
  const auto nodes = nlohmann::json::parse(here.read("frames/patches.json"))["nodes"];
  REQUIRE(lists.size() == 16);
  CHECK(lists[8]["hulls"][0]["keel"][0] == 60);
  CHECK(lists[8]["hulls"][0]["nodes"].size() >= 8);
  for (const int index : lists[8]["hulls"][0]["nodes"]) CHECK(std::abs(31 + 2 * nodes[index]["x"].get<int>() - 60) < 6);

  bake_reach(here, surface_outputs + ", " + keyed);
  const Moment moment(Water(here / "out"), 2);
  const Image height = here.image("height");
  for (int x = 0; x < 480; ++x) {
    const Reading reading = moment.probe({30 + (x + 0.5) / 8 + shift[0](x, 99), 99.5 / 8 + shift[1](x, 99)});
    CHECK(std::abs(reading.height - height[0](x, 99) - shift[2](x, 99)) < 3e-3);
  }
  here.ok("riffle verify recipe.json");
}

TEST_CASE("a boat that crosses a tile of open water leaves it seamless and looping, with the same bytes") {
  const Workspace here;
  const std::string recipe = R"({"kind": "waves", "size": 16, "resolution": 64, "loop": {"seconds": 4.8, "frames": 32},
      "layers": [{"type": "gerstner", "wavelength": 4, "amplitude": 0.03}], "outputs": ["displacement", "normal", "patches"],
      "patch_levels": 3, "interactions": {"splashes": [{"time": 3.5, "position": [15.5, 8]}],
        "hulls": [{"wake": 0.05, "keys": [{"time": 0, "position": [0, 0.5]}, {"time": 4.8, "position": [16, 0.5]}]}]}})";
  here.bake(recipe);
  here.ok("riffle check out");
  CHECK(here.json("/outputs/displacement/timing/loops") == "true");
  const Image first = here.image("displacement");
  CHECK(first[2](1, 2) < -0.24);
  CHECK(first[2](62, 2) < -0.24);
  here.require_same_bytes(recipe);
}

TEST_CASE("keyframes that cannot play are refused") {
  const Workspace here;
  const auto refuses = [&](const std::string& interactions, const std::vector<std::string>& words) {
    here.write("recipe.json", small_river(here) + R"(, "interactions": )" + interactions + "}");
    here.refuses("riffle validate recipe.json", words);
  };
  refuses(R"({"hulls": [{"keys": [{"time": 9, "position": [5, 5]}]}]})", {"interactions.hulls.0", "loop.seconds"});
  refuses(R"({"splashes": [{"position": [500, 5]}]})", {"interactions.splashes.0", "never on the map"});
  refuses(R"({"capsules": [{"keys": [{"from": [5, 5, 0]}, {"from": [6, 5, 0]}]}]})", {"later than"});
  refuses(R"({"effects": [{"keys": []}]})", {"keys is empty"});
}

}  // namespace riffle::test
