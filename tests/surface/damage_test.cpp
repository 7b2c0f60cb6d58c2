#include <nlohmann/json.hpp>

#include "core/random.hpp"
#include "formats/file.hpp"
#include "surface/waters.hpp"

namespace riffle::test {
namespace {

using namespace surface;
using Json = nlohmann::ordered_json;

/// Does all that a game would. Returns false if that was refused as bad input; any other failure fails the test.
bool plays(const std::filesystem::path& folder) {
  try {
    const Water water(folder, Loading::on_demand);
    Moment moment(water, 0.3);
    const Vector3 eye{water.origin()[0] + 9, water.origin()[1] + 12, 4};
    for (const Patch& patch : moment.select({eye, {}, 6})) vertices_of(moment, patch, eye);
    static_cast<void>(moment.probe({eye[0], eye[1]}));
    return true;
  } catch (const Error& error) {
    REQUIRE_MESSAGE(error.cause() == Cause::input, error.what());
    return false;
  }
}

void bake_small(const Workspace& here) {
  here.bake(small_river(here) +
            R"(, "region": [40, 0, 60, 24], "map_cell_size": 0.25, "resolution": 16, "loop": {"frames": 2},
      "interactions": {"hulls": [{"keys": [{"position": [46, 12]}]}], "splashes": [{"position": [48, 12]}]}, )" +
            surface_outputs + "}");
  REQUIRE(plays(here / "out"));
}

}  // namespace

TEST_CASE("a manifest with any one value damaged is refused or plays") {
  const Workspace here;
  bake_small(here);
  bake_swell(here, R"(, "export": {"displacement": {"resolution": 16, "layout": "atlas"}})", "sea");
  int refused = 0;
  for (const std::string folder : {"out", "sea"}) {
    const Json sound = Json::parse(here.read(folder + "/manifest.json"));
    const Json values = sound.flatten();
    for (const auto& item : values.items()) {
      const std::string& key = item.key();
      const bool is_unread =
          key.starts_with("/report") || key.find("/rectangles/") != std::string::npos ||
          (key.starts_with("/recipe") && !key.starts_with("/recipe/interactions") && !key.starts_with("/recipe/lo"));
      if (is_unread) continue;
      for (const Json& wrong :
           {Json(), Json(-1), Json(0), Json(3), Json(1e-30), Json(2147483648), Json(1e300), Json("..")}) {
        CAPTURE(key);
        Json damaged = sound;
        damaged[Json::json_pointer(key)] = wrong;
        here.write(folder + "/manifest.json", damaged.dump());
        refused += plays(here / folder) ? 0 : 1;
      }
    }
  }
  CHECK(refused > 500);
}

TEST_CASE("a patch file with any byte changed, and any file cut short or lost, is refused") {
  const Workspace here;
  bake_small(here);
  const std::string sound = here.read("out/patches.bin");
  const std::string manifest = here.read("out/manifest.json");
  const Random random(1);
  for (int at = 0; at < static_cast<int>(sound.size()); ++at) {
    std::string damaged = sound;
    damaged[at] = static_cast<char>(damaged[at] ^ static_cast<char>(1 + random.bits(at) % 255));
    here.write("out/patches.bin", damaged);
    CHECK_FALSE(plays(here / "out"));
    if (at > 300) continue;
    // With a hash to match, it must still be safe.
    here.write("out/manifest.json", std::string(manifest).replace(manifest.find(hash_of(sound)), 16, hash_of(damaged)));
    plays(here / "out");
    here.write("out/manifest.json", manifest);
  }
  here.refuses("riffle patches out --eye 50,12,5", {"patches.bin"});
  here.write("out/patches.bin", sound);

  for (const std::string file : {"out/manifest.json", "out/patches.bin", "out/height.exr", "out/waves_0000.exr"}) {
    const std::string whole = here.read(file);
    for (const std::size_t size : {std::size_t{0}, std::size_t{20}, whole.size() / 2, whole.size() - 3}) {
      here.write(file, whole.substr(0, size));
      CHECK_FALSE(plays(here / "out"));
    }
    std::filesystem::remove(here / file);
    CHECK_FALSE(plays(here / "out"));
    here.write(file, whole);
  }
  CHECK(plays(here / "out"));
}

}  // namespace riffle::test
