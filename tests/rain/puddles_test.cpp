#include <fmt/core.h>

#include <utility>

#include "core/parallel.hpp"
#include "rain/wetting.hpp"
#include "support/workspace.hpp"

namespace riffle::test {
namespace {

using namespace rain;

double sum_of(const Plane& plane) { return mean_of(plane) * plane.width() * plane.height(); }

/// The classic answer for ground that is full to the brim: lower a flood until it drains no further.
Plane brim_depth(const Plane& ground) {
  Plane level = generate(ground.width(), ground.height(), [&](int x, int y) {
    return ground.contains(x - 1, y - 1) && ground.contains(x + 1, y + 1) ? 1e9F : ground(x, y);
  });
  for (bool is_falling = true; std::exchange(is_falling, false);) {
    for (int y = 1; y + 1 < ground.height(); ++y) {
      for (int x = 1; x + 1 < ground.width(); ++x) {
        const float lower =
            std::max(ground(x, y), std::min({level(x - 1, y), level(x + 1, y), level(x, y - 1), level(x, y + 1)}));
        is_falling = is_falling || lower < level(x, y);
        level(x, y) = std::min(level(x, y), lower);
      }
    }
  }
  return generate(ground.width(), ground.height(), [&](int x, int y) { return level(x, y) - ground(x, y); });
}

/// Bumps with terraces, whose flats and ties are the hard case.
Plane rough_ground(int seed) {
  const Plane smooth = NoiseGround{}.heights(48, Random(seed));
  return generate(48, 48, [&](int x, int y) {
    return seed % 2 == 0 ? smooth(x, y) + 0.004F * Random(seed).uniform(48 * y + x)
                         : std::round(smooth(x, y) * 256) / 256;
  });
}

}  // namespace

TEST_CASE("a hollow fills from its catchment, spills into the next, and both then rise as one") {
  // A trench between walls: a wide catchment on the left, a narrow one on the right, and an outlet at 9.
  constexpr std::array<float, 9> bed{9, 8, 7, 6, 0, 4, 1, 8.5F, 9};
  const Catchment ground{generate(9, 3, [&](int x, int y) { return y == 1 ? bed[x] : Catchment::wall; })};
  const Flood flood(ground, 10);
  CHECK(flood.depth(0.5)(4, 1) == doctest::Approx(3));
  CHECK(flood.depth(0.5)(6, 1) == doctest::Approx(1.5));
  CHECK(flood.depth(0.75)(4, 1) == doctest::Approx(4));
  CHECK(flood.depth(0.75)(6, 1) == doctest::Approx(2.75));
  CHECK(flood.depth(1)(5, 1) == doctest::Approx(2.0 / 3));
  CHECK(flood.onset()(5, 1) == doctest::Approx(7.0 / 9));
  CHECK(flood.depth(10)(4, 1) == 9);
}

TEST_CASE("puddles hold the rain less the run-off, arrive at their onset, and end at their spill level") {
  for (int seed = 0; seed < 8; ++seed) {
    const Catchment ground{rough_ground(seed), seed >= 4};
    const Flood flood(ground, 10);
    const Plane onset = flood.onset();
    for (const double rain : {1e-4, 1.1e-3, 4.3e-3, 0.021}) {
      const Plane depth = flood.depth(rain);
      CHECK(std::abs(sum_of(depth) + flood.run_off(rain) - 48 * 48 * rain) < 1e-4 * 48 * 48 * rain);
      const auto is_untimely = [&](int x, int y) {
        return (depth(x, y) > 0 ? onset(x, y) > 1.01 * rain : onset(x, y) < 0.99 * rain) ? 1.0F : 0.0F;
      };
      CHECK(sum_of(generate(48, 48, is_untimely)) == 0);
    }
    CHECK(flood.run_off(10) > 0.99 * flood.fallen(10));
    if (!ground.tiles) CHECK(largest_difference(flood.depth(10), brim_depth(ground.height)) < 1e-7F);
  }
}

TEST_CASE("a tiling heightmap gives the same puddles wherever its edge is") {
  const Catchment ground{rough_ground(2), true};
  const Catchment rolled{generate(48, 48, [&](int x, int y) { return ground.height.wrapped(x + 19, y + 31); }), true};
  for (const double rain : {1e-3, 1.0}) {
    const Plane depth = Flood(ground, rain).depth(rain);
    REQUIRE(mean_of(depth) > 5e-4);
    CHECK(largest_difference(Flood(rolled, rain).depth(rain),
                             generate(48, 48, [&](int x, int y) { return depth.wrapped(x + 19, y + 31); })) < 1e-7F);
  }
}

TEST_CASE("a baked shower keeps its budget, and dries with the deepest last") {
  const Workspace work;
  work.bake(
      R"({"kind": "puddles", "rain_rate": 30, "resolution": 64, "loop": {"frames": 32}, "outputs": ["depth", "wetness"]})");
  const std::vector<Image> depths = work.frames("depth");
  const std::vector<Image> wetness = work.frames("wetness");
  const Plane& fullest = depths[8][0];
  const double cell = square(4.0 / 64);
  REQUIRE(work.number("/report/run_off_volume") > 0);
  for (int frame = 0; frame < 32; ++frame) {
    const auto timeline = [&](const char* key) { return work.number(fmt::format("/timeline/{}/{}", key, frame)); };
    const auto fall = static_cast<float>(timeline("evaporated"));
    const double rain = 0.030 * 900 / 3600 * 16 * timeline("flood");
    const double evaporated =
        cell * sum_of(generate(64, 64, [&](int x, int y) { return std::min(fullest(x, y), fall); }));
    CHECK(std::abs(cell * sum_of(depths[frame][0]) - (rain - timeline("run_off") - evaporated)) <= 1e-3 * rain);
    // The compact map shows water where the exact depth has some, and nowhere else.
    CHECK(sum_of(generate(64, 64, [&](int x, int y) {
            const float water = wetness[frame][1](x, y);
            return (water > 0.01F && depths[frame][0](x, y) == 0) ||
                           (frame >= 8 && water < 1 && depths[frame][0](x, y) > 6e-4F)
                       ? 1.0F
                       : 0.0F;
          })) == 0);
  }
  CHECK(range_of(wetness[0][0]).high == 0);
  CHECK(range_of(wetness[8][0]).low == 1);
  const double last = range_of(fullest).high - work.number("/timeline/evaporated/30");
  REQUIRE(last > 0);
  CHECK(std::abs(range_of(depths[30][0]).high - last) < 2e-5);
}

TEST_CASE("the ground under a roof stays dry") {
  const Workspace work;
  work.write("roof.obj", "v 1 1 3\nv 3 1 3\nv 3 3 3\nv 1 3 3\nf 1 2 3 4\n");
  work.bake(R"({"preset": "puddles-downpour", "resolution": 64, "obstacles": [{"path": "roof.obj", "up": "z"}],
                "loop": {"frames": 4}, "outputs": ["wetness", "depth"]})");
  for (const char* output : {"wetness", "depth"}) {
    const Plane plane = std::move(work.frames(output)[1][0]);
    CHECK(mean_of(plane) > 0);
    CHECK(mean_of(generate(32, 32, [&](int x, int y) { return plane(16 + x, 16 + y); })) == 0);
  }
}

TEST_CASE("a wet material is darker by its porosity, glossier, and a flat mirror under water") {
  using namespace material;
  Image dry = make_image(3, 1, channels);
  for (int channel = 0; const float value : {0.5F, 0.5F, 0.5F, 0.6F, 0.0F, 0.8F, 0.7F, 1.0F})
    dry[channel++].fill(value);
  Image wetness = make_image(3, 1, 2);
  wetness[0](1, 0) = wetness[0](2, 0) = wetness[1](2, 0) = 1;
  const Image wet = wet_material(dry, wetness);
  const auto expect = [&](int x, std::array<float, channels> values) {
    for (int channel = 0; channel < channels; ++channel) CHECK(std::abs(wet[channel](x, 0) - values[channel]) < 1e-6F);
  };
  expect(0, {0.5F, 0.5F, 0.5F, 0.6F, 0, 0.8F, 0.7F, 0.04F});
  expect(1, {0.1F, 0.1F, 0.1F, 0.6F, 0, 0.8F, 1 - 0.58F, 0.04F});
  expect(2, {0.1F, 0.1F, 0.1F, 0, 0, 1, 0, 0.02F});
}

TEST_CASE("a user's material is wetted in linear light, with a damp rim around the puddles") {
  const Workspace work;
  work.ok(
      "oiiotool --pattern constant:color=0.8,0.8,0.8 96x96 3 -d uint8 -o albedo.png "
      "--pattern constant:color=0.5,0.8,0.9 32x32 3 -d uint16 -o normal.png");
  const std::string recipe = R"({"kind": "puddles", "resolution": 96, "moment": {"evaporated": 1},
      "material": {"albedo": "albedo.png", "normal": "normal.png", "green": "down", "porosity": 1},
      "outputs": ["albedo", "normal", "roughness"]})";
  work.bake(recipe);
  const Plane albedo = std::move(work.image("albedo")[0]);
  CHECK(std::abs(range_of(albedo).high - 0.6038F) < 1e-3F);
  CHECK(std::abs(range_of(albedo).low - 0.2F * 0.6038F) < 1e-3F);
  CHECK(std::abs(range_of(work.image("normal")[1]).low + 0.6F) < 1e-3F);
  const Plane roughness = std::move(work.image("roughness")[0]);
  CHECK(mean_of(generate(96, 96, [&](int x, int y) {
          return roughness(x, y) > 0.42F && albedo(x, y) > 0.15F && albedo(x, y) < 0.57F ? 1.0F : 0.0F;
        })) > 0.02);

  work.bake(recipe, "out", "--set format=png");
  const Range coded = range_of(work.image("albedo")[0]);
  CHECK(std::lround(255 * coded.high) == 204);
  CHECK(std::lround(255 * coded.low) == 97);
  work.refuses("riffle bake puddles-rain -o out --set material.albedo=none.png", {"material.albedo", "none.png"});
}

}  // namespace riffle::test
