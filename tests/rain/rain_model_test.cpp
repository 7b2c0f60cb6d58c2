#include "rain/rain_model.hpp"

#include "core/math.hpp"
#include "support/workspace.hpp"

namespace riffle::test {

using namespace rain;

TEST_CASE("the rain model has Marshall and Palmer's counts and Gunn and Kinzer's speeds") {
  struct Row {
    double rate, slope, drops, median, hits;
  };
  for (const Row row :
       {Row{1, 4.1, 1951, 0.896, 1540}, Row{25, 2.086, 3836, 1.761, 6594}, Row{100, 1.559, 5132, 2.356, 11621}}) {
    CHECK(size_slope(row.rate) == doctest::Approx(row.slope).epsilon(1e-3));
    CHECK(DropSizes::in_air(row.rate).count() == doctest::Approx(row.drops).epsilon(1e-3));
    CHECK(median_volume_diameter(row.rate) == doctest::Approx(row.median).epsilon(1e-3));
    // These hits come from Atlas's fit, which is slower than the measurements for the smallest drops.
    CHECK(DropSizes::landing(row.rate).count() / row.hits == doctest::Approx(1.1).epsilon(0.06));
  }
  for (const double diameter : {0.5, 0.85, 1.5, 2.7, 4.1, 5.7})
    CHECK(std::abs((9.65 - 10.3 * std::exp(-0.6 * diameter)) / terminal_speed(diameter) - 1) < 0.02);
  CHECK(terminal_speed(2) == 6.49);
}

TEST_CASE("the drops that land carry about the rain that was asked for") {
  for (const double rate : {1.0, 10.0, 100.0}) {
    const DropSizes sizes = DropSizes::landing(rate);
    constexpr int samples = 200'000;
    double volume = 0;  // mm³
    for (int sample = 0; sample < samples; ++sample)
      volume += pi / 6 * std::pow(sizes.diameter((sample + 0.5) / samples), 3);
    const double carried = volume / samples * sizes.count() * 3600 / 1e6;
    // The model is known to overshoot its own input by up to a fifth.
    CHECK(carried > rate);
    CHECK(carried < 1.2 * rate);
  }
}

TEST_CASE("ripples are slowest at 17 mm") {
  const auto speed = [](double length) { return ripple_frequency(2 * pi / length) * length / (2 * pi); };
  CHECK(std::abs(speed(0.0171) - 0.2312) < 1e-4);
  CHECK(speed(0.015) > speed(0.0171));
  CHECK(speed(0.019) > speed(0.0171));
}

TEST_CASE("each rain kind is a whole recipe, passes check, and has the same bytes at any thread count") {
  const Workspace work;
  for (
      const std::string recipe :
      {R"({"kind": "ripples", "resolution": 72, "loop": {"frames": 48}, "outputs": ["spots", "normal"]})",
       R"({"preset": "rings-rain", "resolution": 72, "size": 0.2, "loop": {"frames": 24}, "outputs": ["normal", "height"]})",
       R"({"kind": "puddles", "resolution": 72, "loop": {"frames": 16}, "outputs": ["flood", "wetness", "depth", "albedo", "normal"]})",
       R"({"kind": "rainfall", "volume": {"budget": 9999}, "outputs": ["drops", "cover", "impacts"]})",
       R"({"kind": "streaks", "resolution": 16, "width": 12, "variants": 1, "sheets": {"resolution": 64}, "outputs": ["streaks", "ambient", "sheets"]})",
       R"({"kind": "splashes", "resolution": 40, "variants": 2, "outputs": ["opacity", "normal", "motion"]})"}) {
    CAPTURE(recipe);
    work.require_same_bytes(recipe);
    work.ok("riffle check one");
  }
  for (const std::string kind : {"ripples", "puddles", "rainfall", "streaks", "splashes"}) {
    work.write("bare.json", R"({"kind": ")" + kind + "\"}");
    work.ok("riffle validate bare.json");
  }
}

TEST_CASE("each rain kind's preview is a picture that another reader opens") {
  const Workspace work;
  for (const std::string preset :
       {"ripples-drizzle", "puddles-drizzle", "rainfall-drizzle", "streaks-drizzle", "splashes-pavement"}) {
    work.ok("riffle bake " + preset + R"( -o out --set 'outputs=["preview"]')");
    const std::string stats = work.ok("oiiotool --stats out/preview.png");
    CHECK_MESSAGE(stats.find("1280 x  720") != std::string::npos, preset);
    CHECK_MESSAGE(std::stod(stats.substr(stats.find("StdDev:") + 7)) > 10, preset);
    CHECK(work.read("out/preview.webp").find("ANIM") != std::string::npos);
  }
}

}  // namespace riffle::test
