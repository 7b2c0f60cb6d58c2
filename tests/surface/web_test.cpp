#include "support/terrain.hpp"

namespace riffle::test {

TEST_CASE("the web page plays every kind in headless Chromium") {
  const Workspace here;
  here.write("terrain.asc",
             ascii_grid(96, 96, 0.5, [](double x, double y) { return 8.5 - 0.005 * (x + y) + 0.012 * square(x - y); }));
  const std::string river = R"({"kind": "river", "terrain": {"path": "terrain.asc", "origin": [1000, 2000]},
      "edges": {"west": {"discharge": 14}, "south": "wall"}, "map_cell_size": 0.25, "resolution": 32,
      "loop": {"seconds": 4, "frames": 8}, "patches": {"detail_distance": 10},
      "interactions": {"splashes": [{"position": [1036, 2036]}], "capsules": [{"keys": [{"from": [1038, 2038, 0]}]}]}, )";
  here.bake(river + R"("target": "unreal", "format": "png16", "layout": "atlas", "tile_size": 64,
      "outputs": ["flow", "height", "depth", "foam", "amplitude", "modulation", "waves", "patches"]})",
            "river");
  here.bake(river + R"("outputs": ["height", "depth", "displacement", "terrain", "bed"]})", "frames");
  const auto bake_kind = [&](const char* kind, const char* outputs, const std::string& folder) {
    here.bake(
        fmt::format(R"({{"kind": "{}", "resolution": 64, "loop": {{"frames": 8}}, "outputs": [{}]}})", kind, outputs),
        folder);
  };
  bake_kind("waves", R"("displacement", "foam")", "sea");
  bake_kind("ripples", R"("spots")", "ripples");
  bake_kind("puddles", R"("flood")", "puddles");
  bake_kind("glass", R"("normal", "mask", "trail")", "glass");
  bake_kind("splashes", R"("normal")", "splashes");
  here.ok(R"(mkdir damaged && sed 's/spots\.png/<b>spots.png/' ripples/manifest.json > damaged/manifest.json)");

  const Run run = here.run(fmt::format("node '{}'", (source_folder() / "tests/surface/web_test.js").string()));
  CHECK_MESSAGE(run.status == 0, run.out, run.err);
}

}  // namespace riffle::test
