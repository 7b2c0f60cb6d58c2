#include "waves/particles.hpp"

#include "bake/continuity.hpp"
#include "core/parallel.hpp"
#include "support/workspace.hpp"
#include "waves/derivatives.hpp"

namespace riffle::test {
namespace {

Image tile_at(const waves::ParticleTile& tile, float phase, int side = 64) {
  Image image = make_image(side, side, 3);
  tile.add_to(image, phase);
  return image;
}

}  // namespace

TEST_CASE("one particle has the exact radial kernel, across the tile's corner too") {
  constexpr int side = 200;
  constexpr double radius = 0.3;
  Image image = make_image(side, side, 3);
  waves::splat_bumps({{{0.1F, 0.95F}, radius, 2}}, 0.5F, 0, image);
  double worst = 0;
  float widest_shift = 0;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const double east = std::remainder((x + 0.5) / side - 0.1, 1);
      const double north = std::remainder((y + 0.5) / side - 0.95, 1);
      const double away = std::hypot(east, north);
      const double height = away < radius ? 1 + std::cos(pi * away / radius) : 0;
      const double pull = -0.5 * std::sin(pi * away / radius) * height / away;
      worst = std::max({worst, std::abs(image[2](x, y) - height), std::abs(image[0](x, y) - pull * east),
                        std::abs(image[1](x, y) - pull * north)});
      widest_shift = std::max(widest_shift, image[0](x, y));
    }
  }
  CHECK(worst < 5e-6);
  CHECK(mean_of(image[2]) == doctest::Approx(0.934177 * 2 * radius * radius).epsilon(1e-4).scale(0));
  CHECK(widest_shift == doctest::Approx(0.649519 * 0.5 * 2).epsilon(2e-3));
}

TEST_CASE("a tile wraps, loops at any speed and length, keeps its level and keeps its contrast") {
  for (const auto& motion : {std::pair(0.37, 3.3), {2.9, 1.7}, {0.0, 10.0}}) {
    const waves::ParticleTile tile({7.3, 0.05, motion.first, 1, 0, 300}, 7.3, motion.second, Random(5));
    CHECK(largest_difference(tile_at(tile, 0), tile_at(tile, 1)) < 1e-5);
    SeamMeter seams;
    LoopMeter loop(48);
    for (int frame = 0; frame < 48; ++frame) {
      const Image image = tile_at(tile, static_cast<float>(frame) / 48);
      CHECK(std::abs(mean_of(image[2])) < 1e-4);
      CHECK(rms_of(image[2]) == doctest::Approx(0.05).epsilon(0.01).scale(0));
      seams.add(image);
      loop.add(frame, image, tile_at(tile, static_cast<float>((frame + 1) % 48) / 48));
    }
    CHECK(seams.ratio() < 1.1);
    CHECK(loop.ratio() < 1.1);
  }
}

TEST_CASE("the meters see a seam and a pop") {
  SeamMeter seams;
  LoopMeter loop(8);
  const auto ramp = [](int frame) {
    return image_of(generate(16, 16, [&](int /*x*/, int y) { return static_cast<float>(y + frame); }));
  };
  for (int frame = 0; frame < 8; ++frame) {
    seams.add(ramp(frame));
    loop.add(frame, ramp(frame), ramp((frame + 1) % 8));
  }
  CHECK(seams.ratio() == doctest::Approx(15));
  CHECK(loop.ratio() == doctest::Approx(7));
}

TEST_CASE("strain marks the crest of a sharp particle, which folds where πβa/r passes 1") {
  Image image = make_image(255, 255, 3);
  waves::splat_bumps({{{0.5F, 0.5F}, 0.4F, 0.1F}}, 0.8F, 0, image);
  const waves::Derivatives slopes = waves::differentiate(image, nullptr, 1.0F / 255, Border::wrap);
  CHECK(slopes.strain(127, 127) == doctest::Approx(1 - square(1 - pi * 0.8 * 0.1 / 0.4)).epsilon(1e-3));
  CHECK(std::abs(mean_of(slopes.strain)) < 1e-5);
}

}  // namespace riffle::test
