#include <nlohmann/json.hpp>

#include "formats/image_file.hpp"
#include "recipe/json.hpp"
#include "support/terrain.hpp"

namespace riffle::test {
namespace {

/// Bakes a river into `a`, and takes its fingerprint.
void bake_baseline(const Workspace& here) {
  here.bake(small_river(here) + R"(, "resolution": 16, "loop": {"frames": 6},
            "outputs": ["flow", "height", "depth", "waves", "patches", "cusps"]})",
            "a");
  here.ok("riffle fingerprint a -o a.json");
}

void fresh_copy(const Workspace& here) { here.ok("rm -rf b && cp -r a b"); }

/// Adds to the first channel of one texel, and leaves the manifest as it is.
void nudge(const Workspace& here, const std::string& file, int x, int y, float change) {
  Texture texture = read_exr(here / file);
  Plane value(1, 1);
  unpack_samples(texture.at(x, y, 0), 1, 1, change, texture.sample(), value.row(0));
  pack_samples(value.row(0), 1, 1, 0, texture.sample(), texture.at(x, y, 0));
  write_exr(here / file, texture);
}

/// Against the bake and against its fingerprint, either way round.
void differs(const Workspace& here, const std::vector<std::string>& words, const std::string& options = "") {
  for (const std::string sides : {"a b", "a.json b", "b a.json"})
    here.refuses(fmt::format("riffle diff {}{}", sides, options), words, 1);
}

void agrees(const Workspace& here, const std::string& options = "") {
  for (const std::string sides : {"a b", "a.json b", "b a.json"})
    here.ok(fmt::format("riffle diff {}{}", sides, options));
}

}  // namespace

TEST_CASE("diff reads the files, and measures one changed texel in its unit") {
  const Workspace here;
  bake_baseline(here);
  fresh_copy(here);
  agrees(here, " --tolerance flow=0");
  nudge(here, "b/flow.exr", 150, 20, 0.5F);
  const Run run = here.run("riffle diff a b --json --junit r.xml --html r.html");
  CHECK(run.status == 1);
  const Json outputs = Json::parse(run.out)["outputs"];
  const Json& flow = outputs[1];
  CHECK(std::ranges::count(outputs, false, [](const Json& one) { return one["passed"].get<bool>(); }) == 1);
  CHECK(flow["unit"] == "m/s");
  CHECK(flow["max_error"].get<double>() == doctest::Approx(0.5).epsilon(0.002));
  CHECK(flow["rms_error"].get<double>() * std::sqrt(2 * 240 * 48) == doctest::Approx(0.5).epsilon(0.002));
  CHECK(flow["worst"]["place"] == "east, column 150, row 20");
  here.write("read.py", R"(import base64, io, re, numpy, xml.etree.ElementTree as xml
from PIL import Image
suite = xml.parse("r.xml").find("testsuite")
assert (suite.get("tests"), suite.get("failures")) == ("7", "1")
assert [case.get("name") for case in suite if case.find("failure") is not None] == ["flow"]
a, b, heat = (numpy.array(Image.open(io.BytesIO(base64.b64decode(data))))
              for data in re.findall('base64,([^"]*)', open("r.html").read()))
assert numpy.argwhere(heat.any(axis=2)).tolist() == numpy.argwhere((a != b).any(axis=2)).tolist() == [[20, 150]]
)");
  here.ok("/usr/bin/python3 read.py");
  differs(here, {"flow"});
  agrees(here, " --tolerance flow=0.51");
  agrees(here, " --ignore flow");
  here.refuses("riffle diff a b --tolerance flow=0.49", {"flow"}, 1);

  fresh_copy(here);
  nudge(here, "b/height.exr", 150, 20, 0.0005F);
  agrees(here);
  differs(here, {"height"}, " --tolerance height=0");
  nudge(here, "b/height.exr", 150, 20, 0.005F);
  here.refuses("riffle diff a b", {"height", "0.0055 m"}, 1);
}

TEST_CASE("missing and swapped frames, NaNs, changed grids and changed lists all count") {
  const Workspace here;
  bake_baseline(here);
  const std::string lax = " --tolerance waves=99 --tolerance depth=99 --tolerance patches=99";
  const auto after = [&](const std::string& change, const std::vector<std::string>& words, const std::string& options) {
    INFO(change);
    fresh_copy(here);
    here.ok(change);
    differs(here, words, options);
  };
  const std::string rebake = "riffle bake recipe.json -o b --set ";
  after("rm b/waves_0003.exr", {"waves_0003.exr is missing"}, lax);
  after("truncate -s 500 b/depth.exr", {"depth.exr"}, lax);
  after("cp a/waves_0001.exr b/waves_0002.exr && cp a/waves_0002.exr b/waves_0001.exr", {"waves", "frame"}, "");
  after(rebake + "loop.frames=5", {"frames is"}, lax);
  after(rebake + "map_cell_size=1", {"grid.cell_size", "width is"}, lax);
  after(rebake + "'outputs=[\"flow\", \"mask\"]'", {"depth", "mask", "missing from B", "only in B"}, lax);
  after(rebake + "edges.west.discharge=0.3", {"patches", "list of items"}, lax);
  after(rebake + "patches.detail_distance=200", {"patches"}, "");
  after("sed -i '0,/\"level\": 0/s//\"level\": 1/' b/patches.json", {"patches"}, lax);
  after("sed -i '$d' b/cusps.csv", {"cusps"}, lax);
  after("sed -i 's/\"grid\": {\"origin\": \\[0.0/\"grid\": {\"origin\": [0.0001/' b/manifest.json", {"grid.origin.0"},
        lax);
  after(rebake + "seed=1 --shard 1/2", {"incomplete"}, lax);

  fresh_copy(here);
  nudge(here, "b/height.exr", 3, 3, NAN);
  differs(here, {"height", "not finite"}, " --tolerance height=1e30");
  here.refuses("riffle diff b b", {"not finite"}, 1);
  here.refuses("riffle fingerprint b", {"height", "not finite"});
}

TEST_CASE("another format, layout, target or version is no difference, and millimetres count at any altitude") {
  const Workspace here;
  bake_baseline(here);
  here.ok("riffle bake recipe.json -o b --set format=png16 --set layout=atlas");
  here.ok(R"(sed -i 's/"format": 1,/"format": 1, "version": "9.9", "generator": {"riffle": "9.9"},/' b/manifest.json)");
  agrees(here);
  here.ok(
      "riffle fingerprint b -o b.json && riffle diff a.json b.json && riffle fingerprint a --threads 1 | cmp - a.json");

  for (const std::string target : {"godot", "unity", "unreal"}) {
    here.ok("rm -r b && riffle bake recipe.json -o b --set format=exr --set target=" + target);
    agrees(here, " --ignore engine");
  }
  here.ok("cp -r b c && echo '// edited' >>c/" + here.json("/outputs/engine/files/0", "b"));
  here.refuses("riffle diff b c", {"engine", "text"}, 1);

  here.write("terrain.asc",
             ascii_grid(60, 24, 1, [](double x, double y) { return 8000 - 0.004 * x + 0.025 * square(y - 12); }));
  here.bake(river(R"("edges": {"west": {"discharge": 12}})"), "a");
  here.ok("riffle fingerprint a -o a.json && riffle bake recipe.json -o b --set edges.west.discharge=12.15");
  differs(here, {"height"}, " --ignore flow --ignore depth");
  agrees(here, " --ignore flow --ignore depth --tolerance height=0.1");
}

TEST_CASE("libraries are compared job by job, with their pictures and particles") {
  const Workspace here;
  here.bake(R"({"kind": "batch", "jobs": {"fall": {"kind": "rainfall", "outputs": ["drops"], "volume": {"budget": 500}},
    "pane": {"kind": "glass", "pane": {"size": [0.05, 0.05]}, "loop": {"frames": 3}, "outputs": ["drops"]},
    "spots": {"kind": "ripples", "outputs": ["spots", "preview"]}}})",
            "a");
  here.ok("riffle fingerprint a -o a.json");
  fresh_copy(here);
  agrees(here);
  here.ok("printf '\\0\\0\\177\\103' | dd of=b/fall/drops.bin bs=4 seek=1 conv=notrunc");
  differs(here, {"fall/drops", "255"});
  agrees(here, " --tolerance fall/drops=300");
  fresh_copy(here);
  here.ok("oiiotool b/spots/preview.png --mulc 1.2 -o b/spots/preview.png");
  differs(here, {"spots/preview", "preview.png"});
  fresh_copy(here);
  here.ok("truncate -s 9000 b/spots/preview.webp");
  differs(here, {"preview.webp"});
  here.ok("riffle bake recipe.json -o b --set jobs.spots=null --set jobs.pane.seed=1");
  differs(here, {"spots/manifest", "pane/drops"});
}

TEST_CASE("meshes and volumes are compared by value") {
  const Workspace here;
  here.bake(small_river(here) + R"(, "cell_size": 1, "outputs": ["mesh", "volume"]})", "a");
  here.ok("riffle fingerprint a -o a.json");
  fresh_copy(here);
  here.write("slow.py", R"(import json, pyopenvdb, struct
grids, metadata = pyopenvdb.readAll("a/volume.vdb")
next(grid for grid in grids if grid.name == "vel").mapOn(lambda v: (v[0] - 0.25, v[1], v[2]))
pyopenvdb.write("b/volume.vdb", grids, metadata)
mesh = bytearray(open("a/mesh.glb", "rb").read())
end = 20 + struct.unpack_from("I", mesh, 12)[0]
scene = json.loads(mesh[20:end])
positions = scene["accessors"][scene["meshes"][0]["primitives"][0]["attributes"]["POSITION"]]
first = end + 8 + scene["bufferViews"][positions["bufferView"]].get("byteOffset", 0)
struct.pack_into("f", mesh, first, struct.unpack_from("f", mesh, first)[0] - 500)
open("b/mesh.glb", "wb").write(mesh)
)");
  here.ok("/usr/bin/python3 slow.py");
  here.refuses("riffle diff a b", {"vel is off by 0.25 m/s", "POSITION.x is off by 500"}, 1);
  here.refuses("riffle diff a.json b", {"DIFFERS  volume", "DIFFERS  mesh"}, 1);
  here.ok("riffle diff a.json b --tolerance volume=0.26 --tolerance mesh=501");
}

TEST_CASE("diff and fingerprint refuse bad usage, and overwrite only their own reports") {
  const Workspace here;
  bake_baseline(here);
  const auto before = here.snapshot("a");
  here.refuses("riffle diff a a --tolerance flwo=1", {"did you mean \"flow\""});
  for (const std::string tolerance : {"flow", "flow=", "flow=-1", "flow=nan", "flow=1m"})
    here.refuses("riffle diff a a --tolerance " + tolerance, {"--tolerance"});
  here.refuses("riffle diff a absent", {"absent"});
  here.refuses("riffle diff a .", {"not a bake"});
  here.refuses("riffle diff recipe.json a", {"not a fingerprint"});
  here.refuses("riffle diff a.json a --junit a.json", {"would be lost"});
  here.refuses("riffle diff a a --html a/flow.exr", {"would be lost"});
  here.refuses("riffle fingerprint a -o recipe.json", {"would be lost"});
  here.refuses("riffle fingerprint a -o a/manifest.json", {"would be lost"});
  here.ok("for i in 1 2; do riffle diff a a --junit r/r.xml --html r/r.html && riffle fingerprint a -o a.json; done");
  CHECK(here.snapshot("a") == before);
  here.refuses(R"(sed 's/"regions":\[16/"regions":[15/' a.json >cut.json && riffle diff cut.json a)", {"damaged"}, 1);
}

}  // namespace riffle::test
