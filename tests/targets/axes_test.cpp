// The rules here are each engine's own, written out anew: nothing is taken from Riffle's table of targets.
#include <utility>

#include "bake/settings.hpp"
#include "core/vector.hpp"
#include "support/other_readers.hpp"
#include "support/terrain.hpp"

namespace riffle::test {
namespace {

/// From a texel's samples and the manifest's `scale` to m/s rightwards and upwards in the picture.
using FlowRule = Vec2 (*)(Vec3 stored, float scale);

struct Engine {
  std::string target;
  std::string flow_file;
  FlowRule flow;
  Vec3 displacement;  // of 0.5 m east, 0.25 m north and 1 m up
  float green;        // on a slope that faces north
};

Vec2 v_up(Vec3 stored, float /*scale*/) { return {stored.x, stored.y}; }
Vec2 v_down(Vec3 stored, float /*scale*/) { return {stored.x, -stored.y}; }

const std::vector<Engine>& engines() {
  constexpr Vec3 z_up{0.5F, 0.25F, 1};
  constexpr Vec3 y_up_left_handed{0.5F, 1, 0.25F};
  constexpr Vec3 y_up{0.5F, 1, -0.25F};
  static const std::vector<Engine> all{
      {"generic", "flow.exr", v_up, z_up, 1},
      {"unreal",
       "flow.exr",
       [](Vec3 stored, float) {
         return Vec2{stored.x, -stored.y} * 0.01F;
       },
       {50, -25, 100},
       -1},
      {"unity", "flow.exr", v_up, y_up_left_handed, 1},
      {"unity-mobile", "flow.png",
       [](Vec3 stored, float scale) {
         return Vec2{2 * stored.x - 1, 2 * stored.y - 1} * (scale / 2);
       },
       y_up_left_handed, 1},
      {"godot", "flow.exr", v_down, y_up, 1},
      {"threejs", "flow.ktx2", v_down, y_up, 1},
      {"blender", "flow.exr", v_up, z_up, 1},
      {"houdini", "flow.exr", v_down, y_up, 1},
      {"crest", "flow.exr",
       [](Vec3 stored, float strength) {
         return Vec2{stored.x - 0.5F, stored.y - 0.5F} * strength;
       },
       y_up_left_handed, 1},
      {"hdrp", "flow.png",
       [](Vec3 stored, float) {
         const float angle = std::atan2(2 * stored.y - 1, 2 * stored.x - 1) * stored.z;
         return Vec2{std::cos(angle), std::sin(angle)};
       },
       y_up_left_handed, 1},
      // It negates x and adds the result to the UV, so its pattern moves against that.
      {"water2", "flow.png",
       [](Vec3 stored, float scale) {
         return Vec2{-(2 * stored.x - 1), 2 * stored.y - 1} * (-scale / 2);
       },
       y_up, 1},
  };
  return all;
}

std::string unquoted(const std::string& json) { return json.substr(1, json.size() - 2); }

/// A valley that runs east along y = 6, and at x = 30 turns north.
double bend(double x, double y) {
  const double aside = x < 24 ? y - 6 : y > 12 ? x - 30 : std::hypot(x - 24, y - 12) - 6;
  const double along = x < 24 ? std::min(x, 24.0) : y > 12 ? 24 + 3 * pi + y - 12 : 24 + 6 * std::atan2(x - 24, 12 - y);
  return 100 - 0.01 * along + std::min(0.12 * square(aside), 3.0);
}

}  // namespace

TEST_CASE("for every target, a tracer decoded by that target's own rule runs downhill round a bend") {
  REQUIRE(engines().size() == names(Target{}).size());
  const Workspace here;
  here.write("terrain.asc", ascii_grid(80, 56, 0.5, bend));
  const std::string recipe = river(R"("edges": {"west": {"discharge": 2}})");
  here.bake(recipe, "plain");
  const Image depth = here.image("depth", "plain");
  const Image height = here.image("height", "plain", 100);
  const Image flow = here.image("flow", "plain");
  for (const Engine& engine : engines()) {
    CAPTURE(engine.target);
    here.bake(recipe, "out", "--set target=" + engine.target);
    const Image stored = read_elsewhere(here, "out/" + engine.flow_file);
    const auto scale = static_cast<float>(here.number("/outputs/flow/scale/0"));
    const auto velocity = [&](Vec2 at) {
      const Bilinear taps(80, 56, 2 * at.x - 0.5F, 55.5F - 2 * at.y);
      return engine.flow({taps(stored[0]), taps(stored[1]), stored.size() > 2 ? taps(stored[2]) : 0}, scale);
    };
    const auto under = [](const Image& map, Vec2 at) { return sample(map[0], 2 * at.x - 0.5F, 2 * at.y - 0.5F); };
    Vec2 at{2, 6};
    if (engine.target != "hdrp") CHECK(velocity(at).x == doctest::Approx(under(flow, at)).epsilon(0.01));
    float level = under(height, at);
    for (int step = 1; step < 4000 && at.y < 27; ++step) {
      at = at + velocity(at) * 0.05F;
      REQUIRE(under(depth, at) > 0.05F);
      if (step % 100 == 0) REQUIRE(under(height, at) < std::exchange(level, under(height, at)));
    }
    CHECK((at.y >= 27 && std::abs(at.x - 30) < 2));
  }
}

TEST_CASE("the calibration card has each engine's axes, units and green, and reads back in Riffle's own") {
  const Workspace here;
  const std::string recipe =
      R"({"preset": "calibration", "resolution": 64, "outputs": ["flow", "displacement", "normal", "height"]})";
  here.bake(recipe, "plain", "--set format=tiff");
  for (const Engine& engine : engines()) {
    CAPTURE(engine.target);
    here.bake(recipe, "out", "--set target=" + engine.target);
    here.ok("riffle check out");
    const auto value = [&](const std::string& output, int x, int y) {
      const std::string entry = "/outputs/" + output;
      const Image stored = read_elsewhere(here, "out/" + unquoted(here.json(entry + "/files/0")));
      const auto channel = [&](int index) {
        return static_cast<float>(stored[index](x, y) * here.number(entry + "/scale/0") +
                                  here.number(entry + "/offset/0"));
      };
      return Vec3{channel(0), channel(1), channel(2)};
    };
    // The bump's top is 4.5 m from the left and 6.5 m from the top.
    CHECK(length(value("displacement", 18, 26) - engine.displacement) < 0.01F * length(engine.displacement));
    const Vec3 north_east_flank = value("normal", 22, 21);
    CHECK((north_east_flank.x > 0.2F && north_east_flank.y * engine.green > 0.2F && north_east_flank.z > 0.8F));
    for (const std::string output : {"flow", "displacement", "normal", "height"}) {
      const float error = largest_difference(here.image(output), here.image(output, "plain"));
      const double units = engine.target == "unreal" && output != "normal" ? 100 : 1;
      CHECK_MESSAGE(error < (output == "height" ? 1e-4 : 0.01), output);
      CHECK_MESSAGE(std::abs(here.number("/report/textures/" + output + "/quantisation_error") / units - error) <
                        0.01 * error + 3e-7,
                    output);
    }
    // Still water, in the south-east corner.
    CHECK((here.image("flow")[0](62, 1) == 0 && here.image("flow")[1](62, 1) == 0));
  }
}

TEST_CASE("still water is exactly 0.5 for Crest, and HDRP's neutral colour") {
  const Workspace here;
  const std::string recipe = R"({"preset": "calibration", "resolution": 32, "outputs": ["flow"]})";
  here.bake(recipe, "crest", "--set target=crest");
  const Image crest = read_elsewhere(here, "crest/flow.exr");
  CHECK((crest[0](0, 0) == 0.5F && crest[1](0, 0) == 0.5F));
  here.bake(recipe, "hdrp", "--set target=hdrp");
  const Image hdrp = read_elsewhere(here, "hdrp/flow.png");
  // Its alpha, the speed, is 0 there, and must not have wiped the colour.
  for (const auto& [channel, code] : {std::pair(0, 255), {1, 128}, {2, 255}, {3, 0}})
    CHECK(std::lround(255 * hdrp[channel](0, 0)) == code);
}

TEST_CASE("a format that the engine would spoil is widened by default, and noted when named") {
  const Workspace here;
  const std::string recipe =
      R"({"preset": "calibration", "resolution": 32, "outputs": ["height", "flow"], "target": "godot"})";
  here.bake(recipe, "out", "--set format=png");
  CHECK(here.json("/outputs/height/format") == "\"exr\"");
  here.bake(recipe, "out", "--set format=png16");
  CHECK(here.json("/report/notes/0").find("godot does not import png16") != std::string::npos);
}

}  // namespace riffle::test
