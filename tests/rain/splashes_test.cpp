#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "rain/splash_sprite.hpp"
#include "support/workspace.hpp"

namespace riffle::test {
namespace {

using namespace rain;

Splash splash_of(double diameter, double speed, Surface surface = Surface::puddle) {
  return {{diameter, speed, surface, {}}, Random(1)};
}

double error_between(const Plane& a, const Plane& b) {
  return rms_of(generate(a.width(), a.height(), [&](int x, int y) { return a(x, y) - b(x, y); }));
}

}  // namespace

TEST_CASE("a crown grows with the impact's speed and the drop's size, and so does its picture") {
  for (const Surface surface : {Surface::puddle, Surface::ground}) {
    const auto area = [](const Splash& splash) {
      const float time = 0.4F * splash.crown_seconds();
      return mean_of(draw_splash(splash, {96, 0.1F, 0, 1}, time, time)[sprite::opacity]);
    };
    const Splash small = splash_of(2, 4, surface);
    for (const Splash& larger : {splash_of(2, 6, surface), splash_of(3, 4, surface)}) {
      CHECK(larger.crown_height() > 1.2F * small.crown_height());
      CHECK(larger.crown_radius() > 1.1F * small.crown_radius());
      CHECK(area(larger) > 1.2 * area(small));
    }
  }
}

TEST_CASE("only a puddle has a jet, and a drop below Mundo's threshold throws no droplets") {
  const auto middle_after_crown = [](Surface surface) {
    const Splash splash = splash_of(3, 8, surface);
    const float time = 1.8F * splash.crown_seconds();
    return draw_splash(splash, {65, 0.065F, 0, 1}, time, time)[sprite::opacity](32, 19);
  };
  CHECK(middle_after_crown(Surface::puddle) == 1);
  CHECK(middle_after_crown(Surface::ground) == 0);
  CHECK(Strike{2, 1, Surface::ground, {}}.splash_number() == doctest::Approx(35.05).epsilon(1e-3));
  CHECK(splash_of(2, 1.4, Surface::ground).droplets() == 0);
  CHECK(splash_of(2, 1.6, Surface::ground).droplets() > 0);
}

TEST_CASE("motion vectors bring a blend nearer the true in-between frame than a cross-fade comes") {
  const Splash splash = splash_of(3, 8);
  const Framing framing{128, fitting_size(splash), 0.26F, splash.seconds()};
  const float step = framing.seconds / 32;
  double moved = 0;
  double faded = 0;
  for (int frame = 1; frame < 24; ++frame) {
    const auto at = [&](float frames) {
      const float time = (static_cast<float>(frame) + frames) * step;
      return draw_splash(splash, framing, time, time + step);
    };
    Image first = at(0);
    const Image second = at(1);
    const Image truth = at(0.5F);
    moved += error_between(blend_sprites(first, second, 0.5F)[0], truth[0]);
    first[sprite::motion_right].fill(0);
    first[sprite::motion_down].fill(0);
    faded += error_between(blend_sprites(first, second, 0.5F)[0], truth[0]);
  }
  CHECK(moved < 0.6 * faded);
}

TEST_CASE("a flipbook's variants differ, start empty, and stay clear of their frame's edge") {
  const Workspace work;
  work.bake(R"({"preset": "splashes-downpour", "resolution": 48, "variants": 2, "outputs": ["opacity", "normal"]})");
  const std::vector<Image> cells = work.frames("opacity");
  REQUIRE(cells.size() == 64);
  CHECK(range_of(cells[0][0]).high == 0);
  CHECK(largest_difference(cells[8], cells[9]) > 0.25F);
  float edge = 0;
  for (const Image& cell : cells) {
    for (int at = 0; at < 48; ++at)
      edge = std::max({edge, cell[0](at, 0), cell[0](at, 47), cell[0](0, at), cell[0](47, at)});
  }
  CHECK(edge == 0);
  const Image normal = std::move(work.frames("normal")[8]);
  CHECK(normal[0](19, 12) < 0);
  CHECK(normal[0](28, 12) > 0);
  work.refuses("riffle bake splashes-rain -o out --set size=0.002", {"size", "crown"});
}

}  // namespace riffle::test
