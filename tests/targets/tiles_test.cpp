#include <nlohmann/json.hpp>
#include <set>

#include "bake/baked.hpp"
#include "bake/manifest.hpp"
#include "formats/image_file.hpp"
#include "support/other_readers.hpp"
#include "support/terrain.hpp"

namespace riffle::test {
namespace {

/// A river that crosses its map from corner to corner, and leaves the other two dry.
std::string diagonal_river(const Workspace& here) {
  here.write("terrain.asc", ascii_grid(150, 90, 1, [](double x, double y) {
               return 900 - 0.005 * x + std::min(0.05 * square(y - 12 - 0.45 * x), 4.0);
             }));
  return R"({"kind": "river", "terrain": {"path": "terrain.asc"}, "edges": {"west": {"discharge": 5}}, "resolution": 16,
      "loop": {"frames": 4}, "outputs": ["flow", "height", "depth", "mask", "bed", "displacement", "normal", "patches"]})";
}

std::vector<Tile> tiles_of(const Workspace& here, const std::string& output) {
  return Json::parse(here.json("/outputs/" + output + "/tiling/tiles"));
}

}  // namespace

TEST_CASE("a river's tiles exist only where there is water, share one range, and read back as the whole map") {
  const Workspace here;
  const std::string recipe = diagonal_river(here);
  for (const std::string options : {"--set format=png --set layout=atlas", "--set target=unreal"}) {
    CAPTURE(options);
    here.bake(recipe, "whole", options);
    here.bake(recipe, "out", options + " --set tile_size=48");
    here.ok("riffle check out");
    const Image mask = here.image("mask", "whole");
    std::set<Tile> wet;
    for (int y = 0; y < 90; ++y) {
      for (int x = 0; x < 150; ++x) {
        if (mask[0](x, y) > 0) wet.insert({x / 32, y / 32});
      }
    }
    const std::vector<Tile> tiles = tiles_of(here, "flow");
    CHECK(std::set(tiles.begin(), tiles.end()) == wet);
    CHECK(tiles.size() < 10);
    CHECK(tiles_of(here, "bed").size() == 15);
    CHECK(largest_difference(here.image("bed"), here.image("bed", "whole")) == 0);
    CHECK(largest_difference(here.image("depth"), here.image("depth", "whole")) == 0);
    for (const std::string output : {"flow", "height", "displacement", "normal"}) {
      const Image cut = std::move(here.frames(output).back());
      const Image whole = std::move(here.frames(output, "whole").back());
      int differing = 0;
      for (int y = 0; y < 90; ++y) {
        for (int x = 0; x < 150; ++x)
          differing += wet.contains({x / 32, y / 32}) && cut[0](x, y) != whole[0](x, y) ? 1 : 0;
      }
      CHECK_MESSAGE(differing == 0, output);
    }
    // In an absent tile there is no cliff.
    CHECK(std::abs(here.image("height")[0](149, 0) - 900) < 1);
    CHECK(here.image("normal")[2](149, 0) == 1);
  }
}

TEST_CASE("neighbouring tiles have identical shared edges, in BC5 and down to the last safe mip") {
  const Workspace here;
  const std::string recipe = diagonal_river(here);
  for (const int mip : {0, 2, 4}) {
    CAPTURE(mip);
    const char* storage = mip < 4 ? "bc" : "uint8";
    here.bake(recipe, "out",
              fmt::format(R"(--set tile_size=48 --set format=dds --set storage={} --set 'outputs=["flow"]')", storage));
    CHECK(here.number("/outputs/flow/tiling/last_safe_mip") == 4);
    const Image west = read_elsewhere(here, "out/flow_x0_y0.dds", mip);
    const Image middle = read_elsewhere(here, "out/flow_x1_y0.dds", mip);
    const Image north = read_elsewhere(here, "out/flow_x1_y1.dds", mip);
    const int step = 32 >> mip;
    std::set<float> seen;
    for (int along = 0; along < 48 >> mip; ++along) {
      for (int across = 0; across < 16 >> mip; ++across) {
        REQUIRE(west[0](step + across, along) == middle[0](across, along));
        REQUIRE(north[1](along, step + across) == middle[1](along, across));
        seen.insert(middle[0](across, along));
      }
    }
    CHECK(seen.size() > 1);
  }
}

TEST_CASE("for unity-mobile, a river kilometres long and a long flipbook become PNG pages of 2048 at most") {
  const Workspace here;
  here.write("terrain.asc",
             ascii_grid(1100, 12, 2, [](double x, double y) { return 5 - 0.002 * x + 0.02 * square(y - 12); }));
  here.bake(river(R"("edges": {"west": {"discharge": 6}}, "map_cell_size": 0.5, "target": "unity-mobile")"));
  CHECK(tiles_of(here, "flow").size() == 5);
  here.bake(
      R"({"preset": "swell", "resolution": 256, "loop": {"frames": 64}, "layout": "atlas", "target": "unity-mobile", "outputs": ["foam"]})",
      "sea");
  CHECK(here.json("/outputs/foam/files", "sea") == R"(["foam_page0.png","foam_page1.png"])");
  for (const std::string folder : {"out", "sea"}) {
    here.ok("riffle check " + folder);
    for (const std::string& file : files_of(read_manifest(here / folder))) {
      const Texture page = read_png(here / folder / file);
      CHECK(std::max(page.width(), page.height()) <= 2048);
    }
  }
  here.refuses("riffle bake recipe.json -o sea --set resolution=4096", {"2048", "lower resolution"});
  here.refuses("riffle bake rapids -o sea --set target=unity-mobile --set tile_size=4096", {"tile_size", "2048"});
  here.refuses("riffle bake rapids -o sea --set tile_size=1000", {"tile_size", "multiple of 16"});
}

TEST_CASE("a damaged manifest of tiles and converted channels is refused, whichever number is wrong") {
  const Workspace here;
  here.bake(R"({"preset": "calibration", "resolution": 40, "tile_size": 32, "target": "hdrp", "outputs": ["flow"]})");
  const Json entry = read_manifest(here / "out")["outputs"]["flow"];
  const auto is_refused = [&](const std::string& pointer, const Json& value) {
    Json damaged = entry;
    damaged[Json::json_pointer(pointer)] = value;
    try {
      BakedImage(here / "out", damaged).cell(0);
      return false;
    } catch (const std::exception&) {
      return true;
    }
  };
  CHECK_FALSE(is_refused("/unit", "m/s"));
  for (const char* pointer :
       {"/width", "/height", "/tiling/size/0", "/tiling/size/1", "/tiling/border", "/tiling/tiles/1/0",
        "/tiling/tiles/1/1", "/generic/from/0", "/generic/times", "/generic/from", "/tiling/tiles"}) {
    for (const Json& value : {Json(-1), Json(1e12), Json("x"), Json::array()})
      CHECK_MESSAGE(is_refused(pointer, value), std::string(pointer));
  }
  CHECK(is_refused("/tiling/size/0", 17));
  CHECK(is_refused("/generic/factor", Json::array()));
}

}  // namespace riffle::test
