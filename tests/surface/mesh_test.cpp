#include <nlohmann/json.hpp>

#include "surface/waters.hpp"

namespace riffle::test {
namespace {

using nlohmann::json;

/// What the Khronos validator and three.js make of a file.
json read_glb(const Workspace& here, const std::string& file) {
  json mesh =
      json::parse(here.ok(fmt::format("node '{}' {}", (source_folder() / "tests/surface/read_glb.js").string(), file)));
  CHECK_MESSAGE(mesh["faults"].empty(), mesh["faults"].dump());
  return mesh;
}

}  // namespace

TEST_CASE("a river's mesh is valid glTF that covers the water, with the maps' heights and flow at its UVs") {
  const Workspace here;
  bake_reach(here, R"("outputs": ["mesh", "height", "flow", "depth"])");
  here.ok("riffle check out");
  const json mesh = read_glb(here, "out/mesh.glb");
  const Image height = here.image("height");
  const Image flow = here.image("flow");
  const Image depth = here.image("depth");
  double wet = 0;
  for (int y = 0; y < 192; ++y)
    wet += static_cast<double>(
               std::count_if(depth[0].row(y), depth[0].row(y) + 480, [](float value) { return value > 0; })) /
           64;
  CHECK((mesh["upward_area"] > wet && mesh["upward_area"] < 1.1 * wet));
  for (const json& vertex : mesh["samples"]) {
    const float x = vertex["uv"][0].get<float>() * 480;
    const float y = (1 - vertex["uv"][1].get<float>()) * 192;
    const auto map = [&](const Plane& plane) {
      return doctest::Approx(sample(plane, x - 0.5F, y - 0.5F)).epsilon(2e-3);
    };
    CHECK(vertex["position"][0].get<double>() == doctest::Approx(30 + x / 8));
    CHECK(vertex["position"][1].get<double>() == map(height[0]));
    CHECK(vertex["position"][2].get<double>() == doctest::Approx(-y / 8));
    CHECK(vertex["uv1"][0].get<double>() == map(flow[0]));
    CHECK(-vertex["_flow"][2].get<double>() == map(flow[1]));
    CHECK(vertex["_depth"][0].get<double>() == map(depth[0]));
  }

  // Unity negates x, and its axes are east, up and north.
  bake_reach(here, R"("outputs": ["mesh"], "target": "unity")", "unity");
  const std::array<double, 3> turned = read_glb(here, "unity/mesh.glb")["samples"][50]["position"];
  CHECK(json{-turned[0], turned[1], -turned[2]} == mesh["samples"][50]["position"]);
}

TEST_CASE("riffle patches writes the drawn surface as one valid mesh without cracks") {
  const Workspace here;
  bake_swell(here, R"(, "patch_levels": 4, "patches": {"detail_distance": 5})");
  const json listed =
      json::parse(here.ok("riffle patches out --eye 3,4,2 --time 0.4 --view-distance 50 --mesh sea.glb --json"));
  CHECK(listed["patches"].size() == listed["count"]);
  const json mesh = read_glb(here, "sea.glb");
  CHECK(mesh["triangles"] == listed["mesh"]["triangles"]);
  // A disc without holes.
  CHECK(mesh["euler_characteristic"] == 1);
  const surface::Moment moment(surface::Water(here / "out"), 0.4);
  for (const json& vertex : mesh["samples"]) {
    const std::array<double, 3> at = vertex["position"];
    CHECK(std::abs(moment.probe({at[0], -at[2]}).height - at[1]) < 1e-3);
  }

  CHECK(json::parse(here.ok("riffle patches out --eye 0,0,9 --look-at 0,0,20 --mesh sky.glb --json"))["count"] == 0);
  read_glb(here, "sky.glb");
  here.refuses("riffle patches out --eye 0,0,9 --look-at 0,0,9", {"its own eye"});
  here.refuses("riffle patches out --eye 0,0,9 --view-distance 1e7", {"patch_levels"});
  here.refuses("riffle patches out --eye 0,0,9 --mesh sea.obj", {".glb"});
  here.refuses("riffle patches out --eye 0,0,9 -o out/patches.json", {"belongs to the bake"});
}

TEST_CASE("a camera path gives each frame the list of a single camera, with the hulls that touch each patch") {
  const Workspace here;
  bake_reach(here, surface_outputs + R"(, "interactions": {"hulls": [{"keys": [{"position": [60, 12]}]}]})");
  here.write("path.json", R"({"frames_per_second": 2, "keys": [{"time": 1, "eye": [30, 4, 6], "look_at": [60, 12, 1]},
                                                              {"time": 3, "eye": [50, 8, 4], "look_at": [64, 12, 1]}]})");
  here.ok("riffle patches out --path path.json -o lists.json");
  const json frames = json::parse(here.read("lists.json"))["frames"];
  REQUIRE(frames.size() == 5);
  CHECK(frames[2] == json::parse(here.ok("riffle patches out --eye 40,6,5 --look-at 62,12,1 --time 2 --json")));
  const auto touched =
      std::ranges::count_if(frames[4]["patches"], [](const json& patch) { return patch.contains("hulls"); });
  CHECK((touched > 0 && touched < 20));
  here.refuses("riffle patches out --path path.json -o path.json", {"camera path"});
  here.write("path.json", R"({"keys": [{"time": 0, "eyes": [0, 0, 0]}]})");
  here.refuses("riffle patches out --path path.json", {"path.json", "eyes"});
}

TEST_CASE("riffle decode writes an array that NumPy reads, north first") {
  const Workspace here;
  bake_reach(here, surface_outputs + R"(, "format": "png16", "layout": "atlas")");
  here.ok("riffle decode out waves --every 5 -o waves.npy && riffle decode out waves --every 5 | cmp - waves.npy");
  CHECK(
      here.ok(
          R"py(/usr/bin/python3 -c "import numpy; a = numpy.load('waves.npy'); print(a.shape, f'{a[2, 1, 0, 7, 2]:.6f}')")py") ==
      fmt::format("(4, 4, 32, 32, 3) {:.6f}\n", here.frames("waves")[41][2](7, 31)));
  here.refuses("riffle decode out patches -o a.npy", {"no image", "patches"});
}

}  // namespace riffle::test
