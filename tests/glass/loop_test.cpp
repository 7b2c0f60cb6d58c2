#include <map>

#include "glass/panes.hpp"
#include "glass/scene.hpp"

namespace riffle::test {
namespace {

using namespace glass;

History closed_history(bool tile) {
  Settings settings;
  settings.pane.size = {0.12, 0.12};
  settings.pane.tile = tile;
  settings.weather.rain_rate = 50;
  History history = record(settings, 4, Random(1));
  close_loop(history, Random(2));
  return history;
}

Scene scene_after(const History& history, int steps) {
  return scene_at(history, static_cast<double>(steps) / history.steps);
}

/// What one step changes, as a viewer would count it.
struct Change {
  double landed = 0;    // drops
  double water = 0;     // m³, gained or lost by each drop
  double film = 0;      // m³, the change of the total
  int unexplained = 0;  // drops that jump, or vanish with nothing to take them
};

double film_volume(const Scene& scene) {
  double volume = 0;
  for (const FilmPiece& piece : scene.film)
    volume += 2 * piece.end_half_width * piece.end_thickness * length(piece.stroke.travel);
  return volume;
}

Change change_between(const Scene& before, const Scene& after, const Physics& physics) {
  std::multimap<int, Drop> later;
  for (const Drop& drop : after.drops) later.emplace(drop.id, drop);
  Change change;
  for (const Drop& drop : before.drops) {
    // Only a drop that is growing by a merge can shift by more than it slides.
    const auto is_near = [&](const Drop& next, float slack) {
      return length(physics.torus.between(drop.position, next.position)) <=
             (length(next.velocity) + length(drop.velocity)) * physics.step + slack;
    };
    const auto [first, last] = later.equal_range(drop.id);
    const auto same =
        std::find_if(first, last, [&](const auto& next) { return is_near(next.second, 2 * next.second.radius); });
    if (same != last) {
      change.water += std::abs(same->second.volume - drop.volume);
      if (same->second.radius < 0.7F * drop.radius - 3e-4F) ++change.unexplained;
      later.erase(same);
      continue;
    }
    const bool is_off_pane = drop.position.x > physics.size.x || drop.position.y > physics.size.y;
    const auto takes_it = [&](const Drop& next) {
      return next.radius > 0.9F * drop.radius && is_near(next, 2 * next.radius + drop.radius);
    };
    if (drop.radius > 5e-4F && !is_off_pane && std::ranges::none_of(after.drops, takes_it)) ++change.unexplained;
  }
  change.landed = static_cast<double>(later.size());
  change.film = std::abs(film_volume(after) - film_volume(before));
  return change;
}

}  // namespace

TEST_CASE("glass: every drop and trail is continuous all round the loop, and the wrap is a step like any other") {
  for (const bool tile : {false, true}) {
    CAPTURE(tile);
    const History history = closed_history(tile);
    std::vector<Change> changes(history.steps);
    for (int step = 0; step < history.steps; ++step)
      changes[step] = change_between(scene_after(history, step), scene_after(history, step + 1), history.physics);
    CHECK(std::ranges::count(changes, 0, &Change::unexplained) == history.steps);

    // The recording's first step is the loop's step from 0 to 1, so both steps beside frame 0 are judged.
    for (double Change::*const part : {&Change::landed, &Change::water, &Change::film}) {
      const double largest = std::ranges::max(std::span(changes).subspan(1, changes.size() - 2), {}, part).*part;
      CHECK(changes.front().*part <= largest);
      CHECK(changes.back().*part <= largest);
    }
    const Scene start = scene_after(history, 0);
    CHECK_FALSE(start.film.empty());
    CHECK(std::ranges::any_of(start.drops, [](const Drop& drop) { return length(drop.velocity) > 0; }));
  }
}

TEST_CASE("glass: the pane is as wet at the wrap as in mid-loop, and still drops of different laps do not overlap") {
  const History history = closed_history(true);
  std::vector<double> counts;
  int overlaps = 0;
  for (int step = 0; step < history.steps; step += 10) {
    const Scene scene = scene_after(history, step);
    counts.push_back(static_cast<double>(scene.drops.size()));
    std::vector<Disc> discs;
    for (const Drop& drop : scene.drops) discs.push_back({drop.position, 0.85F * drop.radius, true});
    for (const auto& [a, b] : Neighbours().find(discs, history.physics.torus, Search::cell_grid)) {
      // A drop that is merging has just had a key.
      const auto is_idle = [&](int at) {
        return std::ranges::none_of(history.lives[scene.drops[at].id].keys,
                                    [&](const Key& key) { return wrap(key.time - step, history.steps) == 0; });
      };
      overlaps += is_idle(a) && is_idle(b) ? 1 : 0;
    }
  }
  CHECK(quantile(counts, 1) < 1.15 * quantile(counts, 0));
  CHECK(overlaps == 0);
}

TEST_CASE("glass: a loop's ledger closes, and counts the sink") {
  for (const bool tile : {false, true}) {
    const LoopLedger water = closed_history(tile).ledger;
    CHECK(water.landed + water.restored == near(water.evaporated + water.run_off + water.sunk, 1e-6));
    CHECK(water.sunk > 0);
    CHECK((water.run_off == 0) == tile);
  }
}

}  // namespace riffle::test
