#include <sstream>

#include "bake/continuity.hpp"
#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "formats/image_file.hpp"
#include "support/terrain.hpp"

namespace riffle::test {
namespace {

constexpr std::array every_layer{
    R"({"type": "spectrum", "wind_speed": 9, "choppiness": 1.5})",
    R"({"type": "particles", "size": 32, "sharpness": 1.5, "octaves": [{"scroll": 0.7}]})",
    R"({"type": "sine", "wavelength": 8})", R"({"type": "gerstner", "count": 6, "amplitude": 0.4})",
    R"({"type": "circular", "steepness": 2, "centres": [{"position": [1, 30], "wavelength": 4, "amplitude": 0.2, "falloff": 20}]})"};

std::string sea(const std::string& layers, const std::string& more) {
  return fmt::format(
      R"({{"kind": "waves", "size": 32, "resolution": 48, "foam": {{"threshold": 0.15, "lifetime": 9}}, "layers": [{}], {}}})",
      layers, more);
}

std::string all_layers() {
  return fmt::format("{}, {}, {}, {}, {}", every_layer[0], every_layer[1], every_layer[2], every_layer[3],
                     every_layer[4]);
}

constexpr const char* all_outputs =
    R"("outputs": ["displacement", "normal", "strain", "foam", "refraction", "motion", "cusps", "patches"])";

}  // namespace

TEST_CASE("every layer tiles and loops in every output, foam included, and has its verify stage") {
  const std::array stages{"spectrum", "particles", "sine", "gerstner", "circular"};
  for (std::size_t index = 0; index < every_layer.size(); ++index) {
    const Workspace here;
    here.bake(sea(every_layer[index], all_outputs));
    here.ok("riffle check out");
    CHECK(
        here.ok("riffle verify recipe.json --validation --json").find(fmt::format(R"("name": "{}")", stages[index])) !=
        std::string::npos);
    for (const char* output : {"displacement", "normal", "foam", "refraction", "motion"}) {
      SeamMeter seams;
      const std::vector<Image> frames = here.frames(output);
      LoopMeter loop(static_cast<int>(frames.size()));
      for (int frame = 0; frame < std::ssize(frames); ++frame) {
        seams.add(frames[frame]);
        loop.add(frame, frames[frame], frames[(frame + 1) % frames.size()]);
      }
      CHECK_MESSAGE(seams.ratio() < 1.1, stages[index], " ", output);
      CHECK_MESSAGE(loop.ratio() < 1.02, stages[index], " ", output);
    }
  }
}

TEST_CASE("foam builds on strained crests and lingers at its lifetime, across the loop's end too") {
  const Workspace here;
  here.bake(
      sea(every_layer[0], R"("loop": {"seconds": 4, "frames": 16}, "outputs": ["strain", "foam"], "format": "tiff")"),
      "out", "--set foam.threshold=0.35");
  const std::vector<Image> strain = here.frames("strain");
  const std::vector<Image> foam = here.frames("foam");
  std::array<int, 2> seen{};
  for (int at = 0; at < 16 * 48 * 48; ++at) {
    const int frame = at / (48 * 48);
    const auto gathered = [&](int when) { return -std::log1p(-foam[when % 16][0](at % 48, at / 48 % 48)); };
    if (gathered(frame) < 0.01F || gathered(frame) > 3) continue;
    const bool is_breaking = strain[(frame + 1) % 16][0](at % 48, at / 48 % 48) > 0.35F;
    const double excess = gathered(frame + 1) / gathered(frame) / std::exp(-0.25 / 9) - 1;
    REQUIRE((is_breaking ? excess > 0 : std::abs(excess) < 1e-4));
    if (frame == 15) ++seen[is_breaking ? 1 : 0];
  }
  CHECK(std::min(seen[0], seen[1]) > 3);
}

TEST_CASE("layers add up, each can have its own refraction, and cusps lie on the displaced crests") {
  const Workspace here;
  const std::string keys =
      R"("loop": {"frames": 2}, "outputs": ["displacement", "refraction", "cusps"], "format": "tiff")";
  const std::string wave = R"({"type": "gerstner", "wavelength": 8, "amplitude": 0.6, "phase": 7.5})";
  here.bake(sea(wave, keys), "wave");
  here.bake(
      sea(wave + R"(, {"type": "sine", "wavelength": 2.6666667, "amplitude": 0.02, "direction": 90, "period": 2.2636})",
          keys),
      "out", "--set refraction.per_layer=true");
  const Image alone = here.image("displacement", "wave");
  const Image both = here.image("displacement");
  CHECK(rms_of(generate(48, 48, [&](int x, int y) { return both[2](x, y) - alone[2](x, y); })) ==
        doctest::Approx(0.02 / std::sqrt(2)).scale(0));
  CHECK(here.number("/outputs/refraction/layers") == 2);
  CHECK(largest_difference(here.image("refraction"), here.image("refraction", "wave")) < 1e-6);

  std::istringstream rows(here.read("wave/cusps.csv"));
  rows.ignore(100, '\n');
  int count = 0;
  char comma = 0;
  for (double frame = 0, east = 0, north = 0, up = 0, strain = 0;
       rows >> frame >> comma >> east >> comma >> north >> comma >> up >> comma >> strain; ++count) {
    CHECK(std::abs(std::remainder(east - 8 * (0.25 - 7.5 / 360 + frame / 2), 8)) < 0.1);
    CHECK(up > 0.59);
    CHECK(strain == doctest::Approx(0.6 * 2 * pi / 8).epsilon(0.01));
  }
  CHECK(count == 2 * 4 * 48 / 8);

  here.bake(
      small_river(here) +
          R"(, "map_cell_size": 0.125, "region": [40, 0, 70, 24], "loop": {"frames": 2}, "outputs": ["cusps"], "cusps": {"threshold": 0.1}})",
      "river");
  CHECK(std::ranges::count(here.read("river/cusps.csv"), '\n') > 10);
}

TEST_CASE("a sequence, an atlas and an array hold the same frames; gutters wrap; PNG has one range") {
  const Workspace here;
  const std::string recipe =
      sea(every_layer[0], R"("loop": {"frames": 15}, "outputs": ["displacement"], "format": "png")");
  here.bake(recipe, "exact", "--set format=tiff");
  const std::vector<Image> exact = here.frames("displacement", "exact");
  for (const std::string layout : {"sequence", "array", "atlas"}) {
    here.bake(recipe, "out", "--set layout=" + layout);
    here.ok("riffle check out");
    const std::vector<Image> frames = here.frames("displacement");
    REQUIRE(frames.size() == 15);
    for (int frame = 0; frame < 15; ++frame)
      CHECK(largest_difference(frames[frame], exact[frame]) < here.number("/outputs/displacement/scale/0") / 509);
  }
  CHECK(here.number("/outputs/displacement/layout/columns") * here.number("/outputs/displacement/layout/rows") == 15);
  CHECK(here.number("/outputs/displacement/layout/last_safe_mip") == 3);

  // Another program cuts frame 7 out by the manifest's table, 4 texels up and left, which is the frame rolled round.
  const auto corner = [&](int axis) {
    return here.number(fmt::format("/outputs/displacement/layout/rectangles/7/{}", axis + 1)) - 4;
  };
  here.bake(recipe, "frames");
  here.ok(
      fmt::format("oiiotool out/displacement.png --cut 48x48+{}+{} frames/displacement_0007.png --cshift +4+4 --diff",
                  corner(0), corner(1)));
}

TEST_CASE("an atlas past 16,384 texels a side is split into pages, and one output can have its own resolution") {
  const Workspace here;
  here.write(
      "recipe.json",
      R"({"kind": "waves", "resolution": 2048, "layout": "atlas", "loop": {"frames": 60}, "outputs": ["foam"]})");
  const std::string files = here.ok("riffle bake recipe.json -o out --dry-run");
  CHECK(files.find("foam_page1.exr") != std::string::npos);
  CHECK(files.find("foam_page2.exr") == std::string::npos);
  here.refuses("riffle validate recipe.json --set export.foam.resolution=16384", {"16392", "16384"});

  here.bake(
      sea(every_layer[2],
          R"("loop": {"frames": 3}, "outputs": ["displacement", "normal"], "export": {"normal": {"resolution": 24}})"));
  const Image normal = here.image("normal");
  CHECK(normal[0].width() == 24);
  CHECK(std::hypot(normal[0](3, 3), normal[1](3, 3), normal[2](3, 3)) == doctest::Approx(1).epsilon(1e-3));
  CHECK(here.image("displacement")[0].width() == 48);
}

TEST_CASE("a sea has the same bytes at 1, 2 and 7 threads, and on AVX2 and AVX-512") {
  const Workspace here;
  here.require_same_bytes(
      fmt::format(R"({{"kind": "waves", "size": 32, "resolution": 120, "loop": {{"frames": 5}}, "layers": [{}], {}}})",
                  all_layers(), all_outputs));
}

}  // namespace riffle::test
