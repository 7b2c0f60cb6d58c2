#include "glass/panes.hpp"

namespace riffle::test {
namespace {

using namespace glass;

/// After a third of a second.
Drop lone_drop(const Settings& settings, double volume) {
  Pane pane(settings, Random(0));
  pane.land(drop_of(pane.physics(), {0.1F, 0.19F}, pane.physics().radius_of(static_cast<float>(volume))));
  run_for(pane, 20);
  return pane.drops()[0];
}

}  // namespace

TEST_CASE("glass: a drop slides just when its weight passes Furmidge's hold") {
  for (const auto& [advancing, receding, tilt] :
       {std::tuple(60.0, 44.0, 90.0), {60.0, 44.0, 30.0}, {88.0, 50.0, 70.0}}) {
    Settings settings = ideal_pane();
    settings.pane.advancing_angle = advancing;
    settings.pane.receding_angle = receding;
    settings.pane.tilt = tilt;
    const double half = std::tan(radians(advancing + receding) / 4);
    const double shape = pi / 6 * half * (3 + half * half);
    const double hysteresis = std::cos(radians(receding)) - std::cos(radians(advancing));
    const double radius = std::sqrt(2 * 0.0728 * hysteresis / (1000 * 9.81 * std::sin(radians(tilt)) * shape));
    const double critical = shape * std::pow(radius, 3);
    if (tilt == 90) CHECK(critical == near(6.35e-9, 0.025));
    CHECK(lone_drop(settings, 0.998 * critical).velocity.y == 0);
    CHECK(lone_drop(settings, 1.002 * critical).velocity.y < 0);
  }
}

TEST_CASE("glass: a running drop reaches the speed at which drag balances its excess weight, and grows a tail") {
  const Drop drop = lone_drop(ideal_pane(), 2e-8);
  const double hold = 2 * drop.radius * 0.0728 * (std::cos(radians(44)) - std::cos(radians(62)));
  CHECK(-drop.velocity.y == near((1000 * 9.81 * 2e-8 - hold) / (200 * 2 * drop.radius * 1e-3), 1e-3));
  CHECK(drop.tail.y > 0.5);
  CHECK(drop.position.x == 0.1F);
}

TEST_CASE("glass: wind carries drops sideways, and up a windscreen") {
  Settings settings = ideal_pane();
  settings.weather.wind = {15, 180};
  CHECK(lone_drop(settings, 5e-9).velocity.x < 0);
  settings.pane.tilt = 30;
  settings.pane.size[1] = 1;
  settings.weather.wind = {25, 90};
  CHECK(lone_drop(settings, 5e-9).velocity.y > 0);
}

TEST_CASE("glass: a still drop evaporates at Hu and Larson's rate") {
  Settings settings = ideal_pane();
  settings.pane.advancing_angle = 60;
  settings.humidity = 0.5;
  const double volume = 0.82688e-9;
  CHECK(1000 * (volume - lone_drop(settings, volume).volume) * 3 == near(1.034e-9, 0.01));
}

TEST_CASE("glass: slow drops meander more than fast ones") {
  const auto wander = [](float radius) {
    Settings settings = ideal_pane();
    settings.pane.flaws = 0.35;
    settings.pane.size = {0.2, 1};
    Pane pane(settings, Random(0));
    pane.land(drop_of(pane.physics(), {0.1F, 0.99F}, radius));
    Vec2 sum;
    for (int step = 0; step < 120; ++step) {
      pane.step();
      sum = sum + Vec2{std::abs(pane.drops().velocity_x[0]), -pane.drops().velocity_y[0]};
    }
    return sum.x / sum.y;
  };
  CHECK(wander(0.0025F) > 0.1);
  CHECK(wander(0.0025F) > 2 * wander(0.0045F));
}

TEST_CASE("glass: a drop pays for film as wide as itself, and the next drop turns into its trail") {
  Settings settings = ideal_pane();
  settings.trails.thickness = 1e-5;
  settings.trails.beads = 0;
  Pane pane(settings, Random(0));
  pane.land(drop_of(pane.physics(), {0.1F, 0.19F}, 0.004F));
  run_for(pane, 30);
  const Drop before = pane.drops()[0];
  pane.step();
  const Stroke stroke = pane.events().film.at(0).stroke;
  CHECK(stroke.half_width == near(before.radius, 0.01));
  CHECK(stroke.thickness == near(1e-5 * (1 + length(before.velocity) / 0.2), 0.01));
  CHECK(before.volume - pane.drops()[0].volume ==
        near(2 * stroke.half_width * length(stroke.travel) * stroke.thickness, 1e-3));

  pane.land(drop_of(pane.physics(), {0.1045F, 0.185F}, 0.0026F));
  run_for(pane, 30);
  CHECK(std::abs(pane.drops()[pane.drops().size() - 1].position.x - 0.1) < 0.002);
}

TEST_CASE("glass: beads gather from a trail in broken runs, and grow") {
  Settings settings = ideal_pane();
  settings.trails = {};
  settings.trails.thickness = 2e-5;
  settings.trails.beads = 0.5;
  settings.pane.size = {0.1, 0.5};
  Pane pane(settings, Random(0));
  pane.land(drop_of(pane.physics(), {0.05F, 0.49F}, 0.005F));
  while (pane.drops().size() == 1) pane.step();
  const float seed = pane.drops()[1].volume;
  run_for(pane, 120);
  CHECK(pane.drops()[1].volume > 20 * seed);
  std::vector<float> heights(pane.drops().y.begin() + 1, pane.drops().y.begin() + pane.drops().size());
  std::ranges::sort(heights);
  std::vector<float> gaps;
  for (std::size_t at = 1; at < heights.size(); ++at) gaps.push_back(heights[at] - heights[at - 1]);
  CHECK(gaps.size() > 20);
  CHECK(quantile(gaps, 0.5) < 0.004);
  CHECK(quantile(gaps, 1) > 0.012);
}

TEST_CASE("glass: level glass collects the rain rate and the mist, and upright glass what the wind brings") {
  const auto collected = [](const Settings& settings) {
    double volume = 0;
    for (const Drop& drop : Arrivals(settings, Random(0)).land(0, 600)) volume += drop.volume;
    return volume / (0.2 * 0.2) * 1000 * 6;  // mm/h
  };
  Settings settings = ideal_pane();
  settings.mist.rate = 2;
  CHECK(collected(settings) == near(2, 0.01));
  settings.mist.rate = 0;
  settings.pane.tilt = 0;
  // Marshall and Palmer's sizes at 25 mm/h fall as 28.2 mm/h, and hold 1.329 g/m³.
  CHECK(collected(settings) == near(28.2, 0.05));
  settings.pane.tilt = 90;
  settings.weather.wind = {3, 90};
  CHECK(collected(settings) == near(1.329e-6 * 3 * 3.6e6, 0.05));
}

TEST_CASE("glass: the water ledger closes at every step") {
  for (const bool tile : {false, true}) {
    Settings settings;
    settings.pane.size = {0.1, 0.1};
    settings.pane.tile = tile;
    settings.humidity = 0.3;
    settings.mist.rate = tile ? 1 : 20;
    Pane pane(settings, Random(5));
    double worst = 0;
    for (int step = 0; step < 900; ++step) {
      pane.rain(0.15);
      pane.step(step > 600 ? 0.5F : 0);
      const Ledger water = pane.ledger();
      worst =
          std::max(worst, std::abs((water.on_pane + water.film + water.evaporated + water.run_off) / water.landed - 1));
    }
    CHECK(worst < 1e-6);
    CHECK(pane.ledger().film > 0);
    CHECK((pane.ledger().run_off > 0) == !tile);
  }
}

}  // namespace riffle::test
