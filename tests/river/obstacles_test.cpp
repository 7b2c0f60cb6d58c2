#include "support/terrain.hpp"

namespace riffle::test {
namespace {

/// With all six sides, as a distance field needs.
std::string closed_box(double west, double south, double bottom, double east, double north, double top) {
  return box(west, south, bottom, east, north, top) + "f -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\n";
}

/// The bed of a flat lake with these obstacles.
Plane bed_with(const Workspace& here, const std::string& obstacles) {
  here.bake(
      R"({"kind": "river", "terrain": {"path": "terrain.asc"}, "initial_level": 20, "outputs": ["bed"], "obstacles": [)" +
      obstacles + "]}");
  return std::move(here.image("bed")[0]);
}

void write_flat(const Workspace& here) {
  here.write("terrain.asc", ascii_grid(80, 80, 0.5, [](double /*x*/, double /*y*/) { return 0; }));
}

}  // namespace

TEST_CASE("a bridge dams nothing but its piers, and a deck that dips in holds back less than a weir") {
  const Workspace here;
  const std::string recipe = small_river(here) + R"(, "outputs": ["height", "depth"]})";
  const auto level_upstream = [&](const std::string& mesh) {
    here.write("rock.obj", mesh);
    here.bake(recipe);
    return here.image("height")[0](80, 24);
  };
  // The piers reach up into the deck, as modellers build them.
  const std::string piers = closed_box(-1, -4, -1, 1, -3, 2.6) + closed_box(-1, 3, -1, 1, 4, 2.6);
  const float with_piers = level_upstream(piers);
  const Image depth = here.image("depth");
  CHECK(level_upstream(piers + closed_box(-2, -12, 2.3, 2, 12, 3)) == doctest::Approx(with_piers).epsilon(1e-3));
  CHECK(here.image("depth")[0](100, 24) == doctest::Approx(depth[0](100, 24)).epsilon(0.01));
  CHECK(here.image("depth")[0](100, 31) == 0);

  const float free = level_upstream(closed_box(-2, -12, 2.5, 2, 12, 3));
  const float dipped = level_upstream(closed_box(-2, -12, 1.5, 2, 12, 3));
  CHECK(here.image("depth")[0](100, 24) > 0.4F);
  const float weir = level_upstream(closed_box(-2, -12, -1, 2, 12, 3));
  // An orifice of 4.9 m² with a coefficient of 0.6 to 0.8 passes 12 m³/s under a head of 0.85 to 0.48 m.
  CHECK(dipped > free + 0.3F);
  CHECK(dipped < free + 0.9F);
  CHECK(weir > free + 1);
}

TEST_CASE("a submerged boulder, as a VDB level set, raises the bed") {
  const Workspace here;
  write_flat(here);
  here.write("ball.py",
             "import pyopenvdb as vdb\nvdb.write('ball.vdb', vdb.createLevelSetSphere(4, (0, 4, 0), 0.2))\n");
  here.ok("/usr/bin/python3 ball.py");
  const Plane resting = bed_with(here, R"({"path": "ball.vdb", "position": [20.25, 20.25, 0]})");
  CHECK(resting(40, 40) == doctest::Approx(8).epsilon(0.005));
  CHECK(resting(49, 40) == 0);
  // One that floats clear of the bed takes only its own volume from the water.
  const Plane floating = bed_with(here, R"({"path": "ball.vdb", "position": [20.25, 20.25, 5]})");
  CHECK(mean_of(floating) * 40 * 40 == doctest::Approx(4 * pi / 3 * 64).epsilon(0.03));
}

TEST_CASE("a glTF's nodes nest and mirror, and its buffer is an input") {
  const Workspace here;
  write_flat(here);
  // A right triangle, 4 along x and 2 along −z, 1 up.
  const std::array<float, 9> corners{0, 1, 0, 4, 1, 0, 0, 1, -2};
  here.write("my data.bin", {reinterpret_cast<const char*>(corners.data()), sizeof corners});
  const std::string scene = R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"translation": [20, 1, -20], "rotation": [0, 0.70710678, 0, 0.70710678], "children": [1]},
              {"mesh": 0, "matrix": [-3, 0, 0, 0, 0, 2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1]}, {"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "buffers": [{"uri": "my%20data.bin", "byteLength": 36}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": )";
  here.write("wedge.gltf", scene + "3}]}");
  here.write("wedge.obj", "v 20 20 3\nv 20 8 3\nv 14 20 3\nf 1 2 3\n");
  const Plane expected = bed_with(here, R"({"path": "wedge.obj", "up": "z"})");
  CHECK(largest_difference(bed_with(here, R"({"path": "wedge.gltf"})"), expected) < 1e-3F);
  CHECK(here.json("/inputs/2/path") == "\"my data.bin\"");
  here.write("wedge.gltf", scene + "30}]}");
  here.refuses("riffle validate recipe.json", {"obstacles.0.path", "accessor 0"});
}

TEST_CASE("instances land alike from every engine's space, and from a CSV as people save it") {
  const Workspace here;
  write_flat(here);
  here.write("slab.obj", closed_box(0, 0, -3, 6, 2, 1));
  const auto instanced = [&](const std::string& space, const std::string& table, const std::string& more = "") {
    here.write("rocks.csv", table);
    return bed_with(
        here, fmt::format(R"({{"path": "slab.obj", "up": "z", "instances": {{"path": "rocks.csv", "space": "{}"}}{}}})",
                          space, more));
  };
  // Its +x end is tipped 10° up, then it is turned 30° counter-clockwise seen from above.
  const Plane expected = instanced("generic", "x,y,z,rx,ry,rz,scale\n10.1,20.1,0,0,-10,30,1.5\n");
  const auto height_at = [&](double along) {
    return expected(static_cast<int>(2 * (10.1 + along * 0.866 - 0.75)),
                    static_cast<int>(2 * (20.1 + along * 0.5 + 1.3)));
  };
  CHECK(height_at(7) - height_at(1) == doctest::Approx(6 * std::tan(radians(10))).epsilon(0.05));
  const std::vector<std::array<std::string, 3>> tables{
      {"unreal", "Name,X,Y,Z,Pitch,Yaw,Roll,ScaleX,ScaleY,ScaleZ\n\"Rock, big\",1010,-2010,0,10,-30,0,1.5,1.5,1.5\n",
       ""},
      {"godot", "x,y,z,rx,ry,rz,scale\n10.1,0,-20.1,0,30,10,1.5\n", ""},
      {"unity", "position.x,position.y,position.z,rx,ry,rz,scale\n10.1,0,20.1,0,-30,10,1.5\n", R"(, "rotation": 180)"},
      {"blender", "x,y,z,qx,qy,qz,qw,scale\n10.1,20.1,0,0.0225576,-0.0841860,0.2578342,0.9622502,1.5\n", ""},
      {"generic",
       "m00,m01,m02,m03,m10,m11,m12,m13,m20,m21,m22,m23,m30,m31,m32,m33\n"
       "1.279303,0.738606,0.260472,0,-0.75,1.299038,0,0,-0.225576,-0.130236,1.477212,0,10.1,20.1,0,1\n",
       ""},
      {"generic",
       "\xEF\xBB\xBFRocks of the ford;;\r\n# placed, by hand\r\n X ;Y;Z;Rot X;Rot Y;Rot "
       "Z;Scale;\r\n10,1;20,1;0;0;-10;30;1,5;\r\n;;;\r\n",
       ""}};
  for (const auto& [space, table, more] : tables) {
    const std::string text = table;  // Clang 14 cannot capture a binding
    CHECK_MESSAGE(largest_difference(instanced(space, table, more), expected) < 2e-3F, text);
  }

  const std::vector<std::pair<std::string, std::vector<std::string>>> faults{
      {"x,y,z,size\n1,2,3,4\n", {"size", "instances.ignore"}}, {"x,y,z\n1,2,3\n1,2,high\n", {"line 3", "high"}},
      {"x;y;z\n1,234;2.5;3\n", {"line 2", "1,234"}},           {"1,2,3\n4,5,6\n", {"header"}},
      {"x,y,z,scale\n1,2,3,0\n", {"line 2", "scale is 0"}},    {"x,y,z\n1,5,2,5,3,5\n", {"line 2", "6 values"}}};
  for (const auto& [table, words] : faults) {
    here.write("rocks.csv", table);
    here.refuses("riffle validate recipe.json", words);
  }
}

TEST_CASE("hundreds of instances drop onto the ground") {
  const Workspace here;
  const auto slope = [](double x, double y) { return 0.1 * x + 0.05 * y; };
  here.write("terrain.asc", ascii_grid(80, 80, 0.5, slope));
  here.write("cube.obj", closed_box(-0.5, -0.5, 7, 0.5, 0.5, 9));
  std::string table = "x,y,z\n";
  for (int at = 0; at < 400; ++at) table += fmt::format("{},{},{}\n", 1 + at % 20 * 2, 1 + at / 20 * 2, at - 200);
  here.write("rocks.csv", table);
  const Plane bed = bed_with(
      here, R"({"path": "cube.obj", "up": "z", "instances": {"path": "rocks.csv"}, "drop": true, "sink": 0.25})");
  for (int x = 1; x < 40; x += 2) {
    for (int y = 1; y < 40; y += 2) REQUIRE(bed(2 * x, 2 * y) == doctest::Approx(slope(x, y) + 1.5).epsilon(1e-3));
  }
}

}  // namespace riffle::test
