#include "support/terrain.hpp"

namespace riffle::test {
namespace {

/// Lopsided in both directions, with heights from 0 to 8 m.
double slope(double x, double y) { return 3 - 0.02 * x + 0.004 * square(y - 12); }

std::string lake(const std::string& terrain, const std::string& more = "") {
  return fmt::format(
      R"({{"kind": "river", "terrain": {}, "initial_level": 9, "outputs": ["depth"], "format": "png16"{}}})", terrain,
      more);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

}  // namespace

TEST_CASE("PNG 8 and 16, EXR and TIFF heightmaps give the ground of the same ASC") {
  const Workspace here;
  here.write("terrain.asc", ascii_grid(64, 40, 1, slope));
  here.bake(lake(R"({"path": "terrain.asc"})"), "asc");
  std::string grey = "P2 64 40 65535\n";
  for (int texel = 0; texel < 64 * 40; ++texel)
    grey += fmt::format("{:.0f}\n", slope(texel % 64 + 0.5, 39.5 - std::floor(texel / 64.0)) / 8 * 65535);
  here.write("grey.pgm", grey);
  here.ok(
      "oiiotool grey.pgm -d uint16 -o 16.png -o 16.tif -d uint8 -o 8.png --ch 0,0,0 -d uint16 -o rgb.png --ch 0 --mulc "
      "8 -d float -o metres.exr -o metres.tif");
  for (const std::string file : {"16.png", "16.tif", "8.png", "rgb.png", "metres.exr", "metres.tif"}) {
    here.bake(lake(fmt::format(R"({{"path": "{}", "cell_size": 1{}}})", file,
                               file.starts_with("metres") ? "" : R"(, "height_range": [0, 8])")));
    CHECK_MESSAGE(
        largest_difference(here.image("depth"), here.image("depth", "asc")) < (file == "8.png" ? 0.017 : 4e-4), file);
  }
  here.write("recipe.json", lake(R"({"path": "16.png", "cell_size": 1})"));
  here.refuses("riffle validate recipe.json", {"terrain.height_range", "16.png"});
  here.write("recipe.json", lake(R"({"path": "metres.exr"})"));
  here.refuses("riffle validate recipe.json", {"terrain.cell_size", "metres.exr"});
  for (const std::string file : {"16.png", "metres.exr", "16.tif"}) {
    here.write("cut-" + file, here.read(file).substr(0, here.read(file).size() * 2 / 3));
    here.write("recipe.json", lake(R"({"path": "cut-)" + file + R"(", "cell_size": 1, "height_range": [0, 8]})"));
    here.refuses("riffle validate recipe.json", {"cut-" + file, "truncated"});
  }
}

TEST_CASE("an ASC as people save it gives the same result") {
  const Workspace here;
  const std::string clean = ascii_grid(64, 40, 1, slope);
  here.write("terrain.asc", clean);
  here.bake(lake(R"({"path": "terrain.asc"})"), "clean");
  const std::string centred = replaced(replaced(clean, "xllcorner 0", "XLLCENTER 0.5"), "yllcorner 0", "YllCenter\t.5");
  here.write("río alto/Été 1.ASC",
             "\xEF\xBB\xBF" + replaced(replaced(centred, "\n", " \r\n"), "NODATA_value -9999", "") + "\r\n\r\n");
  here.bake("\xEF\xBB\xBF// a comment\r\n" + lake(R"({"path": "río alto/Été 1.ASC"})"));
  CHECK(here.json("/outputs") == here.json("/outputs", "clean"));
  CHECK(here.json("/grid") == here.json("/grid", "clean"));
}

TEST_CASE("an OBJ lands where its axis, position, rotation and scale say, concave faces too") {
  const Workspace here;
  here.write("terrain.asc", ascii_grid(40, 40, 1, [](double /*x*/, double /*y*/) { return 0; }));
  // An L with y up: 4 along x and 2 along −z, which is north.
  here.write("l.obj",
             "mtllib absent.mtl\r\nv 0 5 0\r\nv 4 5 0\r\nv 4 5 -1\r\nv 1 5 -1\r\nv 1 5 -2\r\nv 0 5 -2\r\nvn 0 1 0\r\nf "
             "3//1 4//1 5//1 6//1 1//1 2//1\r\n");
  here.bake(lake(R"({"path": "terrain.asc"})",
                 R"(, "obstacles": [{"path": "l.obj", "position": [20, 10, -8], "rotation": 90, "scale": 3}])"));
  const Image depth = here.image("depth");
  for (int y = 0; y < 40; ++y) {
    for (int x = 0; x < 40; ++x) {
      const bool is_covered = y >= 10 && x < 20 && ((x >= 17 && y < 22) || (x >= 14 && y < 13));
      REQUIRE(depth[0](x, y) == doctest::Approx(is_covered ? 2 : 9).epsilon(1e-3));
    }
  }
}

TEST_CASE("the report lists obstacles too small for the grid, and a roughness map slows the water where it says") {
  const Workspace here;
  here.write("n.asc", ascii_grid(60, 12, 2, [](double x, double /*y*/) { return x < 80 ? 0.03 : 0.09; }));
  here.bake(small_river(here) + R"(, "outputs": ["depth"], "roughness": {"path": "n.asc"}})", "out",
            R"(--set 'obstacles.1={"path": "rock.obj", "up": "z", "scale": 0.1, "position": [20, 12, 1]}')");
  CHECK(here.json("/report/obstacles_too_small") == "[1]");
  // In a parabola the normal depth grows as n^(6/13).
  CHECK(here.image("depth")[0](230, 24) ==
        doctest::Approx(std::pow(12 * 0.09 * std::sqrt(0.025 / 0.004) / 1.1088, 6.0 / 13)).epsilon(0.03));
}

TEST_CASE("bad input gets a clear error with status 2, and the earlier bake stays whole") {
  const Workspace here;
  here.bake(small_river(here) + R"(, "outputs": ["depth"]})");
  const auto before = here.snapshot();
  const std::string terrain = here.read("terrain.asc");
  here.write("cut.asc", terrain.substr(0, terrain.size() / 2));
  here.write("nan.asc", replaced(terrain, "4.450563", "nan"));
  here.write("comma.asc", replaced(terrain, "4.450563", "4,45"));
  here.write("huge.asc", replaced(replaced(terrain, "ncols 240", "ncols 2000000"), "nrows 48", "nrows 2000000"));
  here.write("cut.obj", "v 0 0 0\nv 1 0 0\nv 0 1");
  here.write("nan.obj", "v 0 0 0\nv 1 nan 0\nv 0 1 0\nf 1 2 3\n");
  here.write("index.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n");
  const std::vector<std::pair<std::string, std::vector<std::string>>> cases{
      {"terrain.path=absent.asc", {"terrain.path", "absent.asc"}},
      {"terrain.path=cut.asc", {"cut.asc", "truncated"}},
      {"terrain.path=nan.asc", {"nan.asc", "column 1 is nan", "finite"}},
      {"terrain.path=comma.asc", {"comma.asc", "line 7", "4,45"}},
      {"terrain.path=huge.asc", {"huge.asc", "too large"}},
      {"obstacles.0.path=cut.obj", {"obstacles.0.path", "line 3"}},
      {"obstacles.0.path=nan.obj", {"nan.obj", "finite"}},
      {"obstacles.0.path=index.obj", {"index.obj", "vertex 9"}},
      {"rougness=0.03", {"recipe.json", "rougness", "did you mean \"roughness\""}},
      {R"('sources=[{"position": [500, 12], "discharge": 1}]')", {"sources.0.position", "off the map"}},
      {R"('sources=[{"position": [50, 12], "discharge": 1}]')", {"sources.0.position", "inside an obstacle"}},
      {"cell_size=0.001", {"cell_size", "memory"}},
      {"map_cell_size=0.001", {"map_cell_size", "memory"}},
      {"edges.west=wall", {"no water"}},
      {"edges.east=wall --set edges.north=wall --set edges.south=wall", {"no way out"}},
  };
  for (const auto& [change, words] : cases) here.refuses("riffle bake recipe.json -o out --set " + change, words);
  CHECK(here.snapshot() == before);
  here.ok("riffle check out");
}

}  // namespace riffle::test
