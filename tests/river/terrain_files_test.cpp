// Heightmaps as engines and GIS tools write them. GDAL makes the GeoTIFFs.
#include "support/terrain.hpp"

namespace riffle::test {
namespace {

double hills(double x, double y) { return 20 + 0.11 * x + 3 * std::sin(x / 9) * std::cos(y / 7) + 0.002 * square(y); }

/// 16-bit codes of `hills` over 0 to 80 m, row by row.
std::string raw_codes(int width, int height, bool is_big_endian = false, bool from_south = false) {
  std::string bytes;
  for (int row = 0; row < height; ++row) {
    for (int x = 0; x < width; ++x) {
      const auto code = static_cast<unsigned>(std::lround(hills(x, from_south ? row : height - 1 - row) / 80 * 65535));
      for (const unsigned shift : {0U, 8U}) bytes += static_cast<char>(code >> (is_big_endian ? 8 - shift : shift));
    }
  }
  return bytes;
}

std::string lake(const std::string& terrain) {
  return R"({"kind": "river", "initial_level": 5000, "outputs": ["terrain", "depth"], "terrain": )" + terrain + "}";
}

/// How far the baked ground is from `expected(column, row)`.
float ground_error(const Workspace& here, const std::string& terrain, const Elevation& expected) {
  here.bake(lake(terrain));
  const Image ground = here.image("terrain");
  float worst = 0;
  for (int y = 0; y < ground[0].height(); ++y) {
    for (int x = 0; x < ground[0].width(); ++x)
      worst = std::max(worst, std::abs(ground[0](x, y) - static_cast<float>(expected(x, y))));
  }
  return worst;
}

void refuses_terrain(const Workspace& here, const std::string& terrain, const std::vector<std::string>& words) {
  here.write("recipe.json", lake(terrain));
  here.refuses("riffle validate recipe.json", words);
}

}  // namespace

TEST_CASE("a RAW heightmap is read in either byte order, and its size is stated or plain") {
  const Workspace here;
  const std::string scale = R"(, "cell_size": 1, "height_range": [0, 80])";
  here.write("little.r16", raw_codes(65, 65));
  here.write("big.RAW", raw_codes(65, 65, true));
  here.write("wide.raw", raw_codes(128, 32));
  here.write("tall.raw", raw_codes(32, 128));
  CHECK(ground_error(here, R"({"path": "little.r16")" + scale + "}", hills) < 2e-3);
  CHECK(ground_error(here, R"({"path": "big.RAW")" + scale + "}", hills) < 2e-3);
  CHECK(here.ok("riffle inspect big.RAW").find("big-endian") != std::string::npos);
  CHECK(ground_error(here, R"({"path": "wide.raw", "raw": {"size": [128, 32]})" + scale + "}", hills) < 2e-3);
  CHECK(here.number("/grid/width") == 128);

  // Both have the length of a 64 × 64 map.
  refuses_terrain(here, R"({"path": "wide.raw")" + scale + "}", {"wide.raw", "128 × 32", "terrain.raw.size"});
  refuses_terrain(here, R"({"path": "tall.raw")" + scale + "}", {"tall.raw", "32 × 128"});
  refuses_terrain(here, R"({"path": "little.r16", "cell_size": 1})", {"terrain.height_range"});
  refuses_terrain(here, R"({"path": "little.r16", "raw": {"size": [64, 65]})" + scale + "}", {"8320 bytes", "8450"});
  here.write("cut.r16", raw_codes(65, 65).substr(0, 5000 + 2));
  refuses_terrain(here, R"({"path": "cut.r16")" + scale + "}", {"cut.r16", "truncated"});
}

TEST_CASE("an Unreal landscape and a Unity terrain have their samples on vertices, and the bake lines up") {
  const Workspace here;
  here.write("land.r16", raw_codes(65, 65));
  CHECK(ground_error(here, R"({"path": "land.r16", "unreal": {"location": [-3200, 1000, 500], "scale": [50, 50, 25]}})",
                     [](double x, double y) { return 5 + (hills(x, y) / 80 * 65535 - 32768) / 128 * 0.25; }) < 2e-3);
  CHECK(here.json("/grid/origin") == "[-32.25,-42.25]");
  CHECK(here.json("/line_up/north_west_texel") == "[-3200.0,1000.0,0.0]");
  CHECK(here.json("/line_up/centre") == "[-1600.0,2600.0,0.0]");

  here.write("unity.raw", raw_codes(65, 65, false, true));
  CHECK(ground_error(here, R"({"path": "unity.raw", "unity": {"position": [100, 7, 200], "size": [128, 80, 128]}})",
                     [](double x, double y) { return 7 + hills(x, y); }) < 2e-3);
  CHECK(here.json("/grid/origin") == "[99.0,199.0]");
  CHECK(here.json("/line_up/south_west_texel") == "[100.0,0.0,200.0]");

  // Twice as long as wide, so its cells are not square.
  CHECK(ground_error(here, R"({"path": "unity.raw", "unity": {"size": [64, 80, 128]}})",
                     [](double x, double y) { return hills(x, std::clamp(y / 2 - 0.25, 0.0, 64.0)); }) < 0.02);
  CHECK(here.number("/grid/height") == 130);
}

TEST_CASE("a GeoTIFF brings its placement, units and nodata, and one in degrees is refused by name") {
  const Workspace here;
  const auto whole = [](double x, double y) { return std::round(hills(x, y)) - 30; };
  here.write("dem.asc", ascii_grid(48, 32, 1, [&](double x, double y) {
               return x < 1 && y < 1 ? -9999 : whole(x - 0.5, y - 0.5);
             }));
  const auto convert = [&](const std::string& options) {
    here.ok("gdal_translate -q " + options + " dem.asc dem.tif");
  };
  const std::string utm = " -a_srs EPSG:32633 -a_ullr 500000 4600064 500096 4600000";
  const auto ground_at = [&](const std::string& more = "") {
    here.bake(lake(R"({"path": "dem.tif")" + more + "}"));
    CHECK(here.image("depth")[0](0, 0) == 0);
    return here.image("terrain")[0](5, 9);
  };
  for (const std::string options : {"-ot Float32", "-ot Int16 -co COMPRESS=DEFLATE -co TILED=YES",
                                    "-ot Float64 -mo AREA_OR_POINT=Point", "-ot Int32"}) {
    convert(options + utm);
    CHECK_MESSAGE(ground_at() == doctest::Approx(whole(5, 9)).epsilon(1e-4), options);
    CHECK(here.json("/grid") == R"({"origin":[500000.0,4600000.0],"cell_size":2.0,"width":48,"height":32})");
  }
  convert("-ot Int16 -a_scale 0.1 -a_offset 100" + utm);
  CHECK(ground_at() == doctest::Approx(100 + 0.1 * whole(5, 9)).epsilon(1e-5));

  const std::string feet = " -a_ullr 6000000 2000064 6000096 2000000";
  convert("-a_srs EPSG:2227+6360" + feet);
  CHECK(ground_at() == doctest::Approx(0.3048006 * whole(5, 9)).epsilon(1e-3));
  CHECK(here.number("/grid/cell_size") == doctest::Approx(0.6096012));
  convert("-a_srs EPSG:2227" + feet);
  refuses_terrain(here, R"({"path": "dem.tif"})", {"terrain.height_scale", "feet"});
  CHECK(ground_at(R"(, "height_scale": 0.3048)") == doctest::Approx(0.3048 * whole(5, 9)).epsilon(1e-3));

  convert("-a_srs EPSG:4326 -a_ullr 15 46.32 15.48 46");
  refuses_terrain(here, R"({"path": "dem.tif"})", {"dem.tif", "degrees", "gdalwarp"});
  here.ok("gdal_translate -q -of AAIGrid dem.tif degrees.asc");
  refuses_terrain(here, R"({"path": "degrees.asc"})", {"degrees.asc", "degrees of longitude"});
  convert("-a_srs EPSG:3857 -a_ullr 0 64 96 0");
  refuses_terrain(here, R"({"path": "dem.tif"})", {"Web Mercator"});
}

TEST_CASE("inspect refuses a truncated or mislabelled file of each format") {
  const Workspace here;
  here.bake(small_river(here) + R"(, "cell_size": 2, "outputs": ["mesh", "volume", "depth"]})");
  here.write("rocks.csv", "x,y,z\n1,2,3\n4,5,6\n7,8");
  here.write("land.r16", raw_codes(65, 65));
  here.ok("oiiotool out/depth.exr -d uint16 -o depth.png -d float -o depth.tif && cp out/*.glb out/*.vdb out/*.exr .");
  here.refuses("riffle inspect rocks.csv", {"line 4", "truncated"});
  for (const std::string file :
       {"terrain.asc", "land.r16", "depth.png", "depth.tif", "depth.exr", "mesh.glb", "volume.vdb", "recipe.json"}) {
    CAPTURE(file);
    here.ok("riffle inspect --json " + file);
    const std::string bytes = here.read(file);
    for (const std::size_t length : {std::size_t{0}, std::size_t{21}, bytes.size() / 3, bytes.size() - 41}) {
      here.write("cut-" + file, bytes.substr(0, length));
      here.refuses("riffle inspect cut-" + file, {"cut-" + file});
    }
    here.write("wrong-" + file, here.read(file == "volume.vdb" ? "mesh.glb" : "volume.vdb"));
    here.refuses("riffle inspect wrong-" + file, {"wrong-" + file});
  }
  for (const std::string file : {"wrong.obj", "wrong.csv", "wrong.gltf"}) {
    here.write(file, here.read("depth.png"));
    here.refuses("riffle inspect " + file, {file});
  }
}

TEST_CASE("every public file is understood") {
  const std::filesystem::path data = public_data("RockA.glb").parent_path();
  if (data.empty()) return;
  const Workspace here;
  const std::vector<std::pair<std::string, std::string>> facts{{"RockA.glb", "248"},
                                                               {"rock.obj", "384"},
                                                               {"basi0g16.png", "65535"},
                                                               {"basn6a08.png", "[0.0,255.0]]"},
                                                               {"kootenai_channel.asc", "537.35"},
                                                               {"merewether/terrain.asc", "73"},
                                                               {"merewether/surveyed_levels.csv", "surveyedlevel"},
                                                               {"merewether/anuga_result.exr", "416"},
                                                               {"merewether/recipe.json", "houses.obj"}};
  for (const auto& [file, fact] : facts) {
    const std::string path = data / file;
    CHECK_MESSAGE(here.ok(fmt::format("riffle inspect '{}'", path)).find(fact) != std::string::npos, path);
  }

  // Alpha grows from 0 to 255 across the picture, and must not dim the colour that it covers with.
  here.write("terrain.asc", ascii_grid(32, 32, 1, [](double /*x*/, double /*y*/) { return 0; }));
  here.bake(
      fmt::format(R"({{"kind": "river", "terrain": {{"path": "terrain.asc"}}, "initial_level": 1, "outputs": ["foam"],
                            "paint": [{{"map": "foam", "path": "{}"}}]}})",
                  (data / "basn6a08.png").string()));
  for (int x = 0; x < 32; ++x)
    CHECK(here.image("foam")[0](x, 31) == doctest::Approx(std::floor(x * 255 / 31.0) / 255).epsilon(1e-3));
}

}  // namespace riffle::test
