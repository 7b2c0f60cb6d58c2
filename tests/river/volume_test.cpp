// FLIP caches in and volumes out. OpenVDB's own Python module writes the caches, and its tools read the volumes.
#include "core/placement.hpp"
#include "support/terrain.hpp"

namespace riffle::test {
namespace {

Placement grid_of(const Workspace& here, const std::string& folder) {
  const auto number = [&](const std::string& key) { return here.number("/grid/" + key, folder); };
  return {{number("origin/0"), number("origin/1")},
          number("cell_size"),
          static_cast<int>(number("width")),
          static_cast<int>(number("height"))};
}

float value_at(const Plane& plane, const Placement& grid, Point point) {
  const auto [x, y] = grid.to_cells(point);
  return sample(plane, static_cast<float>(x), static_cast<float>(y));
}

std::string flip(const std::string& keys, const std::string& more = "") {
  return R"({"kind": "river", "outputs": ["flow", "height", "depth", "foam"], "flip": {)" + keys + "}" + more + "}";
}

}  // namespace

TEST_CASE("a FLIP cache gives the same river in any form, and a sequence its mean") {
  const Workspace here;
  here.ok(fmt::format("/usr/bin/python3 '{}'", (source_folder() / "tests/river/flip_fixture.py").string()));
  const auto at = [&](const char* output, int channel, Point point) {
    return value_at(here.image(output)[channel], grid_of(here, "out"), point);
  };
  for (const std::string keys : {R"("path": "plain.vdb")", R"("path": "split.vdb")", R"("path": "turned.vdb")",
                                 R"("path": "fog.vdb")", R"("path": "staggered.vdb", "up": "z")"}) {
    CAPTURE(keys);
    here.bake(flip(keys));
    CHECK(at("height", 0, {12, 4}) == doctest::Approx(3).epsilon(1e-3));
    CHECK(at("depth", 0, {12, 4}) == doctest::Approx(1).epsilon(2e-3));
    // Half a voxel of stagger would be 0.0125 m/s.
    CHECK(std::abs(at("flow", 0, {12, 4}) - 2.2) < 3e-3);
    CHECK(std::abs(at("flow", 1, {12, 4}) - 0.2) < 2e-3);
    CHECK(at("depth", 0, {12, 7}) == 0);
  }
  const float calm = at("foam", 0, {12, 3});

  here.bake(flip(R"("path": "frame.$F4.vdb", "frames": [9, 11], "position": [1000, 0, 50])"));
  CHECK(at("height", 0, {1012, 4}) == doctest::Approx(53).epsilon(1e-4));
  CHECK(at("foam", 0, {1012, 3}) > calm + 0.2F);
  CHECK(here.json("/inputs/2/path") == "\"frame.0011.vdb\"");
  here.bake(flip(R"("path": "frame.####.vdb")"), "out", R"(--set 'outputs=["height", "waves", "patches"]')");
  CHECK(at("height", 0, {12, 4}) == doctest::Approx(2.9).epsilon(1e-3));
  here.ok("riffle check out");

  const std::vector<std::pair<std::string, std::vector<std::string>>> faults{
      {flip(R"("path": "staggered.vdb")"), {"flip.up", "Blender"}},
      {flip(R"("path": "plain.vdb", "velocity": "speed")"), {"\"speed\"", "\"vel\" (vec3s)"}},
      {flip(R"("path": "frame.%04d.vdb", "frames": [9, 20])"), {"flip.frames", "9 to 12"}},
      {flip(R"("path": "absent.####.vdb")"), {"flip.path", "absent"}},
      {flip(R"("path": "plain.vdb")", R"(, "initial_level": 3)"), {"in place of the solve"}}};
  for (const auto& [recipe, words] : faults) {
    here.write("recipe.json", recipe);
    here.refuses("riffle validate recipe.json", words);
  }
}

TEST_CASE("a river baked again from its volume has its height within a voxel and its flow within 5%") {
  const Workspace here;
  for (const std::string target : {"generic", "houdini", "unreal"}) {
    CAPTURE(target);
    here.ok(fmt::format(
        R"(riffle bake rapids -o first --set map_cell_size=0.25 --set target={} --set format=exr --set 'outputs=["flow", "height", "depth", "volume"]')",
        target));
    here.bake(flip(R"("path": "first/volume.vdb")"), "again");
    const Placement first = grid_of(here, "first");
    const Placement again = grid_of(here, "again");
    const Image depth = here.image("depth", "first");
    const Image height = here.image("height", "first");
    const Image flow = here.image("flow", "first");
    const Image depth_again = here.image("depth", "again");
    const Image height_again = here.image("height", "again");
    const Image flow_again = here.image("flow", "again");
    float worst_height = 0;
    float worst_flow = 0;
    int lost = 0;
    for (int y = 0; y < first.height; ++y) {
      for (int x = 0; x < first.width; ++x) {
        if (depth[0](x, y) <= 0) continue;
        const auto there = [&](const Plane& plane) { return value_at(plane, again, first.centre(x, y)); };
        lost += there(depth_again[0]) > 0 ? 0 : 1;
        worst_height = std::max(worst_height, std::abs(there(height_again[0]) - height[0](x, y)));
        worst_flow = std::max(worst_flow,
                              std::hypot(there(flow_again[0]) - flow[0](x, y), there(flow_again[1]) - flow[1](x, y)) /
                                  (std::hypot(flow[0](x, y), flow[1](x, y)) + 1e-3F));
      }
    }
    MESSAGE("height ", worst_height, " m, flow ", worst_flow);
    CHECK(lost == 0);
    CHECK(worst_height < 0.25F);
    CHECK(worst_flow < 0.05F);
  }
}

TEST_CASE("OpenVDB's tools read the volume, and its bytes repeat") {
  const Workspace here;
  const std::string recipe = small_river(here) + R"(, "target": "houdini", "outputs": ["volume", "height", "flow"]})";
  here.bake(recipe);
  const std::string listing = here.ok("vdb_print -l out/volume.vdb");
  for (const char* word : {"surface", "level set", "vel", "vec3s"}) CHECK(listing.find(word) != std::string::npos);
  // The voxel under the surface at 20.25 m east and 12.25 m north, in Houdini's axes.
  const double level = here.image("height")[0](40, 24);
  here.ok(fmt::format(R"(/usr/bin/python3 -c "
import pyopenvdb as vdb
surface, velocity = (vdb.read('out/volume.vdb', name) for name in ('surface', 'vel'))
voxel = surface.transform.worldToIndexCellCentered((20.25, {0} - 0.25, -12.25))
assert abs(surface.getAccessor().getValue(voxel) - (surface.transform.indexToWorld(voxel)[1] - {0})) < 0.01
assert abs(velocity.getAccessor().getValue(voxel)[0] - {1}) < 0.01")",
                      level, here.image("flow")[0](40, 24)));
  here.require_same_bytes(recipe);
}

}  // namespace riffle::test
