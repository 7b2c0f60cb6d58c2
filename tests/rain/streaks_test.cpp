#include "rain/streaks.hpp"

#include <fmt/core.h>

#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "rain/drop_tracer.hpp"
#include "rain/sheets.hpp"
#include "support/workspace.hpp"

namespace riffle::test {
namespace {

using namespace rain;

/// The number of cycles along a streak at which its brightness varies most.
double strongest_cycles(const Plane& streak) {
  const double mean = mean_of(streak);
  double strongest = 0;
  double best = 0;
  for (int twentieths = 30; twentieths < 400; ++twentieths) {
    double cosine = 0;
    double sine = 0;
    for (int y = 0; y < streak.height(); ++y) {
      const double angle = 2 * pi * twentieths / 20 * y / streak.height();
      for (int x = 0; x < streak.width(); ++x) {
        cosine += (streak(x, y) - mean) * std::cos(angle);
        sine += (streak(x, y) - mean) * std::sin(angle);
      }
    }
    if (const double power = std::hypot(cosine, sine); power > strongest)
      std::tie(strongest, best) = std::pair(power, twentieths / 20.0);
  }
  return best;
}

}  // namespace

TEST_CASE("a drop oscillates at Rayleigh's frequencies, and they space the highlights of its streak") {
  CHECK(std::abs(oscillation_frequency(2, 2) - 121.5) < 0.1);
  CHECK(std::abs(oscillation_frequency(3.2, 3) - 116.2) < 0.1);
  for (const double diameter : {1.6, 2.0, 3.0}) {
    const StreakSettings settings{{3, 3, 1, 1}, diameter, 0.05};
    const StreakLibrary library = render_streaks(settings, {}, 192, Random(2));
    // The light is level with the drop and behind the camera, where the glare comes and goes with the drop's shape.
    CHECK(std::abs(strongest_cycles(library.lit[3]) / (oscillation_frequency(diameter, 2) * 0.05) - 1) < 0.04);
  }
}

TEST_CASE("a round drop scatters as a sphere of water does") {
  std::vector<DropSlice> slices;
  constexpr int rows = 2000;
  slices.reserve(rows);
  for (int row = 0; row < rows; ++row)
    slices.push_back({{},
                      drop_bound * ((2.0F * static_cast<float>(row) + 1) / rows - 1),
                      fraction(static_cast<float>(row) * 0.618034F)});
  DropLights lights{{}, static_cast<float>(1 - std::cos(radians(3)))};
  for (int degrees = 0; degrees <= 180; ++degrees)
    lights.directions.push_back(
        {static_cast<float>(std::sin(radians(degrees))), static_cast<float>(std::cos(radians(degrees))), 0});
  Image lit = make_image(128, 1, 181);
  Plane ambient(128, 1);
  trace_drop(slices, {0, -1, 0}, lights, 4 * square(drop_bound) / std::numbers::pi_v<float> / rows, 0, lit, ambient);

  double total = 0;
  for (int degrees = 0; degrees <= 180; ++degrees)
    total += mean_of(lit[degrees]) * 2 * pi * std::sin(radians(degrees)) * radians(1);
  CHECK(std::abs(total - 1) < 0.02);
  CHECK(std::abs(mean_of(ambient) - 0.5) < 0.01);
  // A ball lens sends (n/(2(n − 1)))²/π of the light straight on per steradian, less two reflections of 2%.
  CHECK(std::abs(mean_of(lit[0]) / (square(1.333 / 0.666) / pi * 0.96) - 1) < 0.05);
  // The rainbow is 138° from straight on, with the dark band on its near side.
  const auto rainbow = std::max_element(lit.begin() + 100, lit.begin() + 170,
                                        [](const Plane& a, const Plane& b) { return mean_of(a) < mean_of(b); });
  CHECK(std::abs(rainbow - lit.begin() - 139) <= 1);
  CHECK(mean_of(*rainbow) > 10 * mean_of(lit[133]));
}

TEST_CASE("the lookup finds a light's own streak, and mirrors it for the other side") {
  const StreakLibrary library = render_streaks({{5, 5, 2, 2}, 2.5}, {}, 16, Random(1));
  const auto seen = [&](Vec3 to_light, bool is_flipped) {
    const StreakBlend blend(library, 1, {0, 0, -1}, {0, -1, 0}, to_light);
    return generate(16, 16, [&](int x, int y) {
      return blend((static_cast<float>(is_flipped ? 15 - x : x) + 0.5F) / 16, 1 - (static_cast<float>(y) + 0.5F) / 16);
    });
  };
  const Plane& own = library.lit[(1 * 5 + 3) * 5 + 3];  // 45° up, and 135° round
  const float root = std::sqrt(0.5F);
  REQUIRE(range_of(own).high > 0.05F);
  CHECK(largest_difference(seen({0.5F, 0.5F, root}, false), own) < 1e-4F);
  CHECK(largest_difference(seen({-0.5F, 0.5F, root}, true), own) < 1e-4F);
}

TEST_CASE("the default library is an HDR atlas with its index, small enough to ship") {
  const Workspace work;
  work.bake(R"({"kind": "streaks", "outputs": ["streaks", "ambient"]})");
  CHECK(std::filesystem::file_size(work / "out/streaks.exr") < 2'000'000);
  CHECK(work.json("/index/azimuths") == "[0.0,30.0,60.0,90.0,120.0,150.0,180.0]");
  const std::vector<Image> cells = work.frames("streaks");
  REQUIRE(cells.size() == 3 * 4 * 7 * 7);
  const Plane& backlit = cells[3 * 7 + 6][0];
  CHECK(range_of(backlit).high > 2);
  CHECK(mean_of(backlit) > 10 * mean_of(cells[3 * 7 + 3][0]));
  work.refuses("riffle bake streaks-rain -o out --set sheets.budget=200000", {"sheets.budget", "limit"});
  work.refuses("riffle bake streaks-rain -o out --set variants=64 --set views=17", {"variants", "10000"});
}

TEST_CASE("a rendered sheet falls as its scroll says") {
  const RenderedSheet sheet({2, 2, 128, 200}, {10, {2, 0}}, 1.0 / 60, Random(1));
  const Plane first = sheet.frame({1, 30}, 0);
  const Plane second = sheet.frame({1, 30}, 1);
  std::tuple<double, int, int> best{};
  for (int shift = 0; shift < 41 * 21; ++shift) {
    const int right = shift % 21 - 10;
    const int down = shift / 21 - 20;
    best = std::max(
        best,
        {mean_of(generate(128, 128, [&](int x, int y) { return first(x, y) * second.wrapped(x + right, y - down); })),
         right, down});
  }
  CHECK(std::abs(static_cast<float>(std::get<1>(best)) - sheet.scroll().x * 128 / 30) < 1);
  CHECK(sheet.scroll().x == doctest::Approx(1));
  CHECK(std::abs(static_cast<float>(std::get<2>(best)) - sheet.scroll().y * 128 / 30) < 1.5F);
}

TEST_CASE("sheets from footage keep the rain and lose the background") {
  const Workspace work;
  std::string command = "oiiotool --pattern checker:width=5:height=5:color1=0.1:color2=0.3 64x48 1 --label still";
  for (int frame = 0; frame < 3; ++frame)
    command += fmt::format(" --create 64x48 1 --fill:color=0.25 1x10+{}+20 still --add -d float -o f{}.exr",
                           20 + 8 * frame, frame);
  work.ok(command + " --create 8x8 1 -o small.exr");
  work.bake(R"({"kind": "streaks", "footage": ["f0.exr", "f1.exr", "f2.exr"], "outputs": ["sheets"]})");
  const std::vector<Image> sheets = work.frames("sheets");
  REQUIRE(sheets.size() == 3);
  for (int frame = 0; frame < 3; ++frame) {
    const auto streak = [&](int x, int y) { return x == 20 + 8 * frame && y >= 18 && y < 28 ? 0.25F : 0; };
    CHECK(largest_difference(sheets[frame][0], generate(56, 42, streak)) < 1e-3F);
  }
  work.refuses(R"(riffle bake streaks-rain -o out --set 'footage=["f0.exr", "f1.exr"]')", {"footage", "3 frames"});
  work.refuses(R"(riffle bake streaks-rain -o out --set 'footage=["f0.exr", "f1.exr", "small.exr"]')",
               {"footage.2", "8 × 8"});
}

}  // namespace riffle::test
