#include "glass/drawing.hpp"

#include "core/filters.hpp"
#include "glass/panes.hpp"
#include "support/workspace.hpp"

namespace riffle::test {
namespace {

using namespace glass;

constexpr float side = 0.032F;
constexpr float middle = side / 2;

Physics level_tile() {
  Settings settings = ideal_pane();
  settings.pane.size = {side, side};
  settings.pane.tilt = 0;
  settings.pane.tile = true;
  settings.trails = {};
  return {settings, Random(0)};
}

Image drawn(const Scene& scene, int texels = 320) {
  return draw(scene, level_tile(), {{}, {side, side}, texels, texels});
}
double total(const Plane& plane) { return mean_of(plane) * side * side; }

}  // namespace

TEST_CASE("glass: a drawn drop is a spherical cap that refracts by Snell's law") {
  const Physics physics = level_tile();
  const Drop drop = drop_of(physics, {middle + 5e-5F, middle + 5e-5F}, 0.003F);
  const Image maps = drawn({{drop}, {}});
  CHECK(total(maps[thickness_map]) == near(drop.volume, 0.005));
  CHECK(maps[thickness_map](160, 160) == near(0.003 * std::tan(radians(53) / 2), 0.002));
  const double incidence = std::asin(0.002 / (0.003 / std::sin(radians(53))));
  CHECK(maps[normal_map](180, 160) == near(std::sin(incidence), 0.002));
  CHECK(maps[normal_map + 1](160, 140) == near(-std::sin(incidence), 0.002));
  CHECK(maps[refraction_map](180, 160) ==
        near(-1.333 * std::sin(incidence - std::asin(std::sin(incidence) / 1.333)), 0.003));
  CHECK(maps[normal_map + 2](10, 10) == 1);
}

TEST_CASE("glass: the mask keeps a drop's area down to a texel, and across the tile's corner") {
  for (const float radius : {0.001F, 0.002F, 0.005F}) {
    for (const Vec2 place : {Vec2{0.0101F, 0.0203F}, Vec2{0.0002F, 0.0317F}})
      CHECK(total(drawn({{drop_of(level_tile(), place, radius)}, {}}, 64)[mask_map]) ==
            near(pi * square(radius), 0.05));
  }
  // So a drop that evaporates does not pop.
  CHECK(range_of(drawn({{drop_of(level_tile(), {0.01025F, 0.01025F}, 5e-6F)}, {}}, 64)[mask_map]).high < 0.1);
}

TEST_CASE("glass: a teardrop keeps its volume, and is longer behind") {
  Drop drop = drop_of(level_tile(), {middle, 0.01F}, 0.003F);
  drop.tail = {0, 0.8F};
  const Image maps = drawn({{drop}, {}});
  CHECK(total(maps[thickness_map]) == near(drop.volume, 0.03));
  CHECK(maps[mask_map](160, 170) == 1);
  CHECK(maps[mask_map](160, 65) == 0);
}

TEST_CASE("glass: drops about to merge are joined by a neck") {
  const auto between = [](float apart) {
    const auto at = [&](float x) { return drop_of(level_tile(), {x, middle}, 0.003F); };
    return drawn({{at(middle - apart / 2), at(middle + apart / 2)}, {}})[mask_map](160, 160);
  };
  CHECK(between(0.0065F) == 1);
  CHECK(between(0.0075F) == 0);
}

TEST_CASE("glass: drawn film holds its volume") {
  const Image maps = drawn({{}, {{{{middle, 0}, {0, side}, 0.002F, 4e-5F}, 0.002F, 4e-5F}}});
  CHECK(total(maps[thickness_map]) == near(0.004 * side * 4e-5, 0.005));
  CHECK(maps[trail_map](160, 7) == 1);
  CHECK(maps[trail_map](181, 7) == 0);
}

}  // namespace riffle::test
