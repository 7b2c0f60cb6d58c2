#include <map>

#include "core/parallel.hpp"
#include "glass/panes.hpp"

namespace riffle::test {
namespace {

using namespace glass;

Settings level_pane() {
  Settings settings = ideal_pane();
  settings.pane.tilt = 0;
  return settings;
}

std::vector<IndexPair> brute_force(const std::vector<Disc>& discs, Vec2 period) {
  std::vector<IndexPair> pairs;
  for (int a = 0; a < std::ssize(discs); ++a) {
    for (int b = a + 1; b < std::ssize(discs); ++b) {
      const Vec2 apart = discs[b].centre - discs[a].centre;
      const Vec2 offset{std::remainder(apart.x, period.x), std::remainder(apart.y, period.y)};
      if ((discs[a].is_awake || discs[b].is_awake) && dot(offset, offset) < square(discs[a].reach + discs[b].reach))
        pairs.push_back({a, b});
    }
  }
  return pairs;
}

/// By id, after a crowd that is added in the order of `index × stride` has merged.
std::map<int, std::array<float, 5>> merge_crowd(int stride) {
  constexpr int count = 401;
  const Physics physics(level_pane(), Random(0));
  Drops drops;
  std::vector<Disc> discs;
  for (int index = 0; index < count; ++index) {
    const int id = index * stride % count;
    const Random own = Random(1).stream(id);
    // Many are of one size and on a lattice, so that there are ties to break.
    const Vec2 place{0.05F + 0x1p-10F * static_cast<float>(own.bits(0) % 40),
                     0.05F + 0x1p-10F * static_cast<float>(own.bits(1) % 40)};
    drops.add(
        drop_of(physics, place, id % 3 == 0 ? own.between(2, 2e-4F, 2e-3F) : 7e-4F, {0, id % 7 == 0 ? -0.1F : 0}, id));
    discs.push_back(swept_disc(drops[index], true, physics));
  }
  CHECK(merge_drops(drops, brute_force(discs, physics.torus.period), physics).size() > 100);
  std::map<int, std::array<float, 5>> result;
  for (int at = 0; at < count; ++at)
    result[drops.id[at]] = {drops.x[at], drops.y[at], drops.volume[at], drops.velocity_y[at], drops.tail_x[at]};
  return result;
}

}  // namespace

TEST_CASE("glass: both searches find exactly the pairs of a brute-force search") {
  Neighbours neighbours;
  for (int trial = 0; trial < 60; ++trial) {
    const Random random(trial);
    const Torus torus{{random.between(0, 0.03F, 0.3F), random.between(1, 0.03F, 0.3F)}};
    std::vector<Disc> discs;
    for (int index = 0; index < (trial == 0 ? 3000 : trial * trial / 4); ++index) {
      const Random own = random.stream(index + 2);
      // Some lie on the joins, and a few reach right round the torus.
      const Vec2 centre{index % 19 == 0 ? 0 : own.uniform(0) * torus.period.x,
                        index % 23 == 0 ? torus.period.y : own.uniform(1) * torus.period.y};
      discs.push_back(
          {centre, own.between(2, 0, index % 97 == 5 ? 0.06F : 0.003F), own.uniform(3) < random.uniform(-1)});
    }
    const std::vector<IndexPair> expected = brute_force(discs, torus.period);
    for (const Search search : {Search::sorted_list, Search::cell_grid}) {
      std::vector<IndexPair> found = neighbours.find(discs, torus, search);
      std::ranges::sort(found);
      CHECK(found == expected);
    }
  }
}

TEST_CASE("glass: a filling pane switches search, and ends as it would with either alone") {
  std::vector<std::vector<float>> volumes;
  std::vector<Search> chosen;
  for (const std::optional<Search> search : {std::optional<Search>(), {Search::sorted_list}, {Search::cell_grid}}) {
    Pane pane(Settings{}, Random(0));
    for (int step = 0; step < 150; ++step) {
      pane.rain(0.002 * step);
      pane.step(0, search);
      if (!search) chosen.push_back(pane.events().search);
    }
    volumes.push_back(pane.drops().volume);
  }
  CHECK(chosen[3] == Search::sorted_list);
  CHECK(chosen.back() == Search::cell_grid);
  CHECK(volumes[0] == volumes[1]);
  CHECK(volumes[0] == volumes[2]);
}

TEST_CASE("glass: a crowd of 100,000 runs and merges alike on one thread and on seven, and loses no water") {
  std::vector<Drops> ends;
  for (const int threads : {1, 7}) {
    Settings settings;
    settings.pane.size = {0.7, 0.7};
    Pane pane(settings, Random(0));
    for (int index = 0; index < 100'000; ++index) {
      const Random own = Random(1).stream(index);
      pane.land(drop_of(pane.physics(), Vec2{own.uniform(0), own.uniform(1)} * 0.7F,
                        index % 40 == 0 ? 0.003F : own.between(2, 1e-4F, 6e-4F), {}, 0));
    }
    std::size_t mergers = 0;
    with_threads(threads, [&] {
      for (int step = 0; step < 20; ++step) pane.step(), mergers += pane.events().mergers.size();
    });
    CHECK(mergers > 30'000);
    const Ledger water = pane.ledger();
    CHECK(water.run_off > 0);
    CHECK(water.on_pane + water.film + water.evaporated + water.run_off == near(water.landed, 1e-6));
    ends.push_back(pane.drops());
  }
  CHECK((ends[0].id == ends[1].id && ends[0].x == ends[1].x && ends[0].volume == ends[1].volume));
}

TEST_CASE("glass: each merge conserves volume, momentum and the centre of mass") {
  const Physics physics(level_pane(), Random(0));
  for (int trial = 0; trial < 200; ++trial) {
    const auto random_drop = [&](int id) {
      const Random own = Random(trial).stream(id);
      return drop_of(physics, {own.between(0, 0.1F, 0.103F), own.between(1, 0.1F, 0.103F)},
                     own.between(2, 1e-4F, 4e-3F), {own.between(3, 0.01F, 0.3F), own.between(4, -0.3F, -0.01F)}, id);
    };
    const Drop a = random_drop(0);
    const Drop b = random_drop(1);
    const Drop both = merged(a, b, physics);
    CHECK(both.volume == near(a.volume + b.volume, 1e-6));
    CHECK(both.id == (a.volume > b.volume ? 0 : 1));
    for (Vec2 Drop::*const part : {&Drop::velocity, &Drop::position}) {
      const Vec2 moment = a.*part * a.volume + b.*part * b.volume;
      CHECK(length(both.*part * both.volume - moment) < 1e-6 * length(moment));
    }
  }
}

TEST_CASE("glass: merging does not depend on the order of the drops") {
  CHECK(merge_crowd(1) == merge_crowd(400));
  CHECK(merge_crowd(1) == merge_crowd(173));
}

TEST_CASE("glass: near drops draw together over a few steps, unless they are moving apart") {
  Pane pane(level_pane(), Random(0));
  const Physics& physics = pane.physics();
  const Drop left = drop_of(physics, {0.1F, 0.1F}, 0.001F);
  CHECK_FALSE(encounter(left, drop_of(physics, {0.1022F, 0.1F}, 0.001F, {0.001F, 0}), physics));
  for (const float x : {0.1F, 0.1022F, 0.15F, 0.1523F}) pane.land(drop_of(physics, {x, 0.1F}, 0.001F));
  run_for(pane, 3);
  CHECK(pane.drops().size() == 4);
  run_for(pane, 6);
  REQUIRE(pane.drops().size() == 3);
  CHECK(pane.drops().x[0] == near(0.1011, 1e-5));
}

TEST_CASE("glass: a large still drop absorbs a small one gradually") {
  Pane pane(level_pane(), Random(0));
  pane.land(drop_of(pane.physics(), {0.1F, 0.1F}, 0.002F));
  pane.land(drop_of(pane.physics(), {0.1024F, 0.1F}, 0.0008F));
  int steps = 0;
  for (float last = pane.drops().volume[1]; pane.step(), pane.drops().size() == 2 && steps < 60; ++steps) {
    CHECK(pane.drops().volume[1] < last);
    CHECK(pane.drops().volume[1] > 0.7F * last);
    last = pane.drops().volume[1];
  }
  CHECK(steps >= 3);
  CHECK(pane.drops().size() == 1);
  CHECK(pane.drops().volume[0] == near(pane.ledger().landed, 1e-6));
}

TEST_CASE("glass: a fast drop takes every droplet in its path") {
  Settings settings = ideal_pane();
  settings.pane.size = {0.1, 1};
  settings.pane.drag = 20;
  Pane pane(settings, Random(0));
  pane.land(drop_of(pane.physics(), {0.05F, 0.99F}, 0.004F, {0, -2}));
  for (int index = 0; index < 300; ++index)
    pane.land(drop_of(pane.physics(), {0.05F, 0.98F - 0.003F * static_cast<float>(index)}, 1e-4F));
  pane.step();
  CHECK(length(pane.drops()[0].velocity) * pane.physics().step > 6 * 0.004);
  run_for(pane, 60);
  CHECK(pane.drops().size() == 0);
  CHECK(pane.ledger().run_off == near(pane.ledger().landed, 0.5 * std::pow(1e-4 / 0.004, 3)));  // half a droplet
}

}  // namespace riffle::test
