#include "formats/image_file.hpp"
#include "support/terrain.hpp"

namespace riffle::test {
namespace {

std::string card(const std::string& target) {
  return R"({"preset": "calibration", "resolution": 64, "target": ")" + target +
         R"(", "outputs": ["flow", "height", "depth", "foam", "mask", "amplitude", "modulation", "waves"]})";
}

std::string sea(const std::string& target) {
  return R"({"preset": "swell", "resolution": 64, "loop": {"frames": 4}, "outputs": ["displacement", "normal", "foam"], "target": ")" +
         target + "\"}";
}

bool holds(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

/// A picture's red channel from 0 to 1, with row 0 at the bottom.
Plane red_of(const std::filesystem::path& file) {
  const Texture picture = read_png(file);
  Plane red(picture.width(), picture.height());
  for (int y = 0; y < red.height(); ++y)
    unpack_samples(picture.at(0, y, 0), red.width(), 1.0F / 255, 0, picture.sample(), red.row(red.height() - 1 - y));
  return red;
}

/// A view of the calibration card from above must show its letters where they belong.
void require_card(const Plane& view) {
  const auto at = [&](float east, float north) {
    return sample(view, east / 16 * view.width(), north / 16 * view.height());
  };
  const float water = at(14, 2);
  CHECK(at(14.05F, 7.5F) > water + 0.3F);  // the E
  CHECK(at(7.3F, 14) > water + 0.3F);      // the N
  CHECK(at(1.95F, 7.5F) < water + 0.1F);
  CHECK(at(7.3F, 2) < water + 0.1F);
}

/// How far the grain in a box of metres has moved between two views, in pixels.
std::array<int, 2> drift(const Plane& before, const Plane& after, std::array<float, 4> box) {
  const float pixels = static_cast<float>(before.width()) / 16;
  std::array<int, 2> best{};
  double least = 1e30;
  for (int north = -4; north <= 4; ++north) {
    for (int east = -4; east <= 4; ++east) {
      double sum = 0;
      for (int y = static_cast<int>(box[1] * pixels); y < static_cast<int>(box[3] * pixels); ++y) {
        for (int x = static_cast<int>(box[0] * pixels); x < static_cast<int>(box[2] * pixels); ++x)
          sum += square(after(x + east, y + north) - before(x, y));
      }
      if (sum < least) least = sum, best = {east, north};
    }
  }
  return best;
}

/// Views are 256 pixels wide and an eighth of a second apart, so 1 m/s is two pixels.
void require_flow_along_arrow(const Plane& before, const Plane& after) {
  CHECK(drift(before, after, {3.5F, 3.3F, 9, 3.7F}) == std::array{2, 0});
  CHECK(drift(before, after, {10.3F, 5, 10.7F, 9}) == std::array{0, 2});
}

}  // namespace

TEST_CASE("import files are created once, keep their GUIDs, and are no part of the bake") {
  const Workspace here;
  const std::string guid = "0123456789abcdef0123456789abcdef";
  const std::string own = "fileFormatVersion: 2\nguid: " + guid + "\nTextureImporter: {}\n";
  here.write("out/flow.exr.meta", own);
  here.bake(card("unity"));
  CHECK(here.read("out/flow.exr.meta") == own);
  const std::string foam = here.read("out/foam.png.meta");
  for (const char* setting : {"sRGBTexture: 0", "alphaIsTransparency: 0", "nPOTScale: 0", "textureCompression: 0"})
    CHECK(holds(foam, setting));
  for (const std::string& id : {guid, foam.substr(27, 32), here.read("out/water.shader.meta").substr(27, 32)})
    CHECK(holds(here.read("out/water.mat"), "guid: " + id + ","));

  here.write("out/water.mat", "as the artist left it");
  std::filesystem::remove(here / "out/mask.png.meta");
  here.ok("riffle check out");
  here.bake(card("unity"), "out", "--set resolution=32");
  CHECK(here.read("out/water.mat") == "as the artist left it");
  CHECK(here.read("out/foam.png.meta") == foam);
  for (const std::string file : {"mask.png.meta", "water_cheap.mat"}) {
    std::filesystem::remove(here / "out" / file);
    here.bake(card("unity"), "out", "--set resolution=32");
    CHECK(std::filesystem::exists(here / "out" / file));
  }

  here.bake(card("unity-mobile"), "mobile");
  CHECK(here.read("mobile/foam.png.meta").substr(27, 32) != foam.substr(27, 32));
  CHECK(holds(here.read("mobile/flow.png.meta"),
              "buildTarget: Android\n    maxTextureSize: 2048\n    textureFormat: 48"));
  CHECK_FALSE(holds(here.read("mobile/height.png.meta"), "Android"));
  here.bake(card("godot"), "godot");
  here.bake(card("godot"), "tiled", "--set tile_size=48");
  CHECK(holds(here.read("tiled/water.gdshader"),
              "vec4(riffle_tile.x * 8.0 + -2.0, riffle_tile.y * 8.0 + -2.0, 12.0, 12.0)"));
  CHECK(holds(here.read("tiled/water.tscn"),
              "Vector2(1, 0)\nshader_parameter/riffle_flow_map = ExtResource(\"water_x1_y0_flow"));
  for (const char* setting : {"process/fix_alpha_border=false", "detect_3d/compress_to=0"})
    CHECK(holds(here.read("godot/amplitude.png.import"), setting));
}

TEST_CASE("shards of an engine's bake assemble to the same files, import settings and report") {
  const Workspace here;
  here.bake(sea("unity"), "whole");
  for (const std::string shard : {"2/2", "1/2"}) here.bake(sea("unity"), "out", "--shard " + shard);
  CHECK(here.snapshot("whole") == here.snapshot());
}

TEST_CASE("a material comes only with the outputs that it needs, and never over a file of the user's") {
  const Workspace here;
  here.bake(card("godot"), "few", R"(--set 'outputs=["flow"]')");
  CHECK(here.snapshot("few").size() == 3);
  here.bake(card("godot"), "none", "--set water_material=false");
  CHECK_FALSE(std::filesystem::exists(here / "none/water.obj"));
  here.write("mine/water.gdshader", "mine");
  here.refuses("riffle bake recipe.json -o mine", {"water.gdshader", "not written by Riffle"});

  here.bake(sea("godot"), "atlas", "--set layout=atlas");
  CHECK(here.json("/material/maps/normal", "atlas") == "\"normal\"");
  here.bake(sea("godot"));
  CHECK(here.json("/material/maps/normal") == "\"normal_flipbook\"");
  CHECK(largest_difference(here.frames("displacement_flipbook")[3], here.frames("displacement")[3]) == 0);
}

TEST_CASE("the shader code for Unity, Unreal and Godot compiles, full and cheap, for a river and a sea") {
  const Workspace here;
  const std::array maps{"flow", "depth", "foam", "mask", "amplitude", "modulation", "waves", "displacement", "normal"};
  std::string hlsl =
      "float4 riffle_region;\nSamplerState filtering;\n#define RIFFLE_SAMPLE(map, uv, mip) map.SampleLevel(filtering, "
      "uv, mip)\n";
  std::string glsl =
      "#version 450\nuniform vec4 riffle_region;\n#define RIFFLE_GLSL\n#define RIFFLE_SAMPLE textureLod\n";
  for (const char* map : maps) {
    hlsl += fmt::format("Texture2D riffle_{}_map;\n", map);
    glsl += fmt::format("uniform sampler2D riffle_{}_map;\n", map);
  }
  const std::string uses = "riffle_shift(place.xy, 1.0) + riffle_surface_at(place.xy, place.xyz, 1.0, 0.1).normal";
  here.write("unreal.hlsl",
             hlsl + "#include \"unreal/water.hlsl\"\nfloat3 main(float4 place : SV_POSITION) : SV_Target { return " +
                 uses + "; }");
  here.write("godot.glsl",
             glsl + "#include \"godot/water.gdshaderinc\"\nin vec4 place; out vec3 found; void main() { found = " +
                 uses + "; }");
  here.write("unity.hlsl", hlsl + R"(
      float4 _Shallow, _Deep, _Time, _ProjectionParams; float _Clarity; float3 _WorldSpaceCameraPos; float4x4 UNITY_MATRIX_M, UNITY_MATRIX_VP;
      #define WATER_SUN_DIRECTION _Deep.xyz
      #define WATER_SUN_COLOUR _Deep.xyz
      #define WATER_AMBIENT(normal) normal
      #define WATER_SKY(ray, rough) ray
      #define WATER_BELOW(uv) uv.xyy
      #define WATER_SEES_BELOW true
      #include "unity/water.hlsl"
      #include "unity/water_pass.hlsl"
  )");
  for (const auto recipe : {card, sea}) {
    for (const std::string target : {"unity", "unreal", "godot"}) here.bake(recipe(target), target);
    for (const std::string variant : {"", "-DRIFFLE_CHEAP"}) {
      const std::string compile = "glslc -Werror -fauto-bind-uniforms -fauto-map-locations -o out.spv " + variant;
      here.ok(compile + " -fshader-stage=fragment unreal.hlsl");
      here.ok(compile + " -fshader-stage=fragment --target-env=opengl godot.glsl");
      here.ok(compile + " -fshader-stage=fragment -fentry-point=water_fragment unity.hlsl");
      here.ok(compile + " -fshader-stage=vertex -fentry-point=water_vertex unity.hlsl");
    }
  }
}

TEST_CASE("against stand-ins for their modules, the scripts for Unreal and Houdini load every map and mesh") {
  const Workspace here;
  for (const std::string target : {"unreal", "houdini"}) here.bake(card(target), target, "--set tile_size=48");
  here.write("stand_in.py", R"(
import runpy, sys
from unittest.mock import MagicMock
module = sys.modules[sys.argv[1]] = MagicMock()
runpy.run_path(sys.argv[2], run_name="__main__")
print(module.mock_calls)
)");
  const std::string unreal = here.ok("python3 stand_in.py unreal unreal/import_unreal.py");
  for (const char* call : {"unreal/flow_x1_y1.exr", "'srgb': False", "SM_water_x1_y0", "MI_water_x0_y1_cheap",
                           "Vector(1600.0, -1600.0, 0.0)"})
    CHECK_MESSAGE(holds(unreal, call), std::string(call));
  const std::string houdini = here.ok("python3 stand_in.py hou houdini/import_houdini.py");
  for (const char* call : {"houdini/flow_x1_y1.exr", "houdini/water_x1_y0.obj", "houdini/waves_flipbook.exr"})
    CHECK_MESSAGE(holds(houdini, call), std::string(call));
}

TEST_CASE("three.js draws the calibration card with the shipped material, and its foam runs along the arrow") {
  const Workspace here;
  here.bake(card("threejs"), "whole", "--set resolution=128");
  here.bake(card("threejs"), "tiled", "--set resolution=128 --set tile_size=80 --set format=png");
  here.bake(sea("threejs"), "sea");
  here.ok(
      fmt::format("node '{}' 'bake=whole&pixels=256&time=0.4' 'bake=whole&pixels=256&time=0.525' "
                  "'bake=tiled&pixels=256&cheap=1&time=0.4' 'bake=tiled&pixels=256&cheap=1&time=0.525' "
                  "'bake=sea&side=96' 'bake=sea&side=96&time=3' 'bake=sea&side=96&time=12'",
                  (source_folder() / "tests/targets/render_three.js").string()));
  const auto view = [&](int index) { return red_of(here / fmt::format("three{}.png", index)); };
  for (const int first : {0, 2}) {
    require_card(view(first));
    require_flow_along_arrow(view(first), view(first + 1));
  }
  CHECK(largest_difference(view(4), view(5)) > 0.01F);
  CHECK(largest_difference(view(4), view(6)) == 0);
}

TEST_CASE("Blender draws the calibration card with the shipped material, and its foam runs along the arrow") {
  const Workspace here;
  here.bake(card("blender"), "out", "--set resolution=128 --set tile_size=96");
  here.write("above.py", R"(
import bpy, runpy
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
runpy.run_path("out/import_blender.py")["add_water"]()
bpy.ops.object.light_add(type="SUN", rotation=(0.8, 0, 0))
bpy.context.object.data.energy = 3
bpy.ops.object.camera_add(location=(8, 8, 20))
scene.camera = bpy.context.object
scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 16
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 6, False
scene.render.resolution_x = scene.render.resolution_y = 256
for frame in (10, 13):
    scene.frame_set(frame)
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render(f"{frame}.png")
)");
  here.ok("blender --background --python-exit-code 1 --python above.py");
  require_card(red_of(here / "10.png"));
  require_flow_along_arrow(red_of(here / "10.png"), red_of(here / "13.png"));
}

TEST_CASE("the Blender example renders a river and a sea") {
  const Workspace here;
  here.bake(small_river(here) + R"(, "target": "blender", "resolution": 16, "loop": {"frames": 4}, "tile_size": 128,
      "outputs": ["flow", "height", "depth", "foam", "mask", "amplitude", "modulation", "waves", "bed"]})",
            "river");
  here.bake(sea("blender"), "sea");
  const std::string render = fmt::format("blender --background --python-exit-code 1 --python '{}' --",
                                         (source_folder() / "examples/blender/render.py").string());
  for (const std::string bake : {"river", "sea"}) {
    here.ok(fmt::format("{0} {1} {1}.png --width 64 --samples 8", render, bake));
    // Water lies below the middle of the picture, and is bluer than red; the bare ground is not.
    const Texture picture = read_png(here / (bake + ".png"));
    int blueness = 0;
    for (int x = 24; x < 40; ++x)
      blueness += static_cast<std::uint8_t>(*picture.at(x, 22, 2)) - static_cast<std::uint8_t>(*picture.at(x, 22, 0));
    CHECK_MESSAGE(blueness > 16 * 5, bake);
    CHECK(mean_of(red_of(here / (bake + ".png"))) > 0.1);
  }
}

}  // namespace riffle::test
