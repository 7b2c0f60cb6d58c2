#include "glass/pane.hpp"

#include <numeric>

#include "core/fail.hpp"
#include "core/parallel.hpp"

namespace riffle::glass {
namespace {

enum Stream { flaw_stream, rain_stream, bead_run_stream, bead_chance_stream };

constexpr int most_unsorted = 30'000;  // drops; these fit in the cache in any order
constexpr int steps_between_sorts = 16;
constexpr int chunk = 8192;           // drops in a task
constexpr float widest_drop = 0.03F;  // m; far past where a spherical cap is a fair shape

}  // namespace

Pane::Pane(const Settings& settings, Random random, double step_seconds)
    : physics_(settings, random.stream(flaw_stream), step_seconds),
      trails_(settings.trails),
      arrivals_(settings, random.stream(rain_stream)),
      bead_runs_(random.stream(bead_run_stream)),
      bead_chance_(random.stream(bead_chance_stream)),
      wetted_(make_wetted(physics_)) {}

void Pane::add(Drop drop) {
  drop.position = physics_.torus.wrapped(drop.position);
  drop.radius = physics_.radius_of(drop.volume);
  drop.id = next_id_++;
  drops_.add(drop);
}

void Pane::land(Drop drop) {
  ledger_.landed += drop.volume;
  add(drop);
}

void Pane::rain(double seconds) {
  for (const Drop& drop : arrivals_.land(steps_, seconds)) land(drop);
}

void Pane::step(float sink, std::optional<Search> search) {
  if (drops_.size() > most_unsorted && steps_ % steps_between_sorts == 0) drops_.sort_by_place(physics_.torus.period);
  ++steps_;
  const double vapour = ledger_.film * (1 - std::exp(-physics_.step / physics_.film_lifetime));
  ledger_.film -= vapour;
  ledger_.evaporated += vapour;
  const Surroundings surroundings{wetted_, now(), sink};
  if (watcher.before_motion) watcher.before_motion(drops_, physics_, surroundings);
  move_drops(drops_, physics_, surroundings);
  leave_trails();
  merge(search);
  remove_spent();
}

void Pane::leave_trails() {
  struct Trails {
    double dried = 0;
    int moving = 0;
    std::vector<StepEvents::Laid> film;
    std::vector<std::pair<float, int>> water;  // of each stroke: the volume shed, and the end of its beads
    std::vector<Drop> beads;
  };
  const Random chance = bead_chance_.stream(steps_);
  std::vector<Trails> parts(divide_up(drops_.size(), chunk));
  for_each_chunk(drops_.size(), chunk, [&](int first, int end) {
    Trails part;
    part.dried = std::reduce(&drops_.dried[first], &drops_.dried[first] + (end - first), 0.0, std::plus<double>());
    for (int at = first; at < end; ++at) {
      if (!drops_.is_moving(at)) continue;
      ++part.moving;
      if (drops_.shed[at] == 0) continue;
      const Stroke stroke = stroke_behind(drops_[at], drops_.shed[at], physics_);
      mark_wetted(wetted_, stroke, now(), physics_.torus);
      std::ranges::copy(seed_beads(stroke, bead_runs_, chance.stream(drops_.id[at]), trails_),
                        std::back_inserter(part.beads));
      part.film.push_back({drops_.id[at], stroke});
      part.water.emplace_back(drops_.shed[at], part.beads.size());
    }
    parts[first / chunk] = std::move(part);
  });

  // Beads draw on one store of film, so they form in order.
  events_.film.clear();
  events_.moving = 0;
  for (const Trails& part : parts) {
    ledger_.evaporated += part.dried;
    events_.moving += part.moving;
    events_.film.insert(events_.film.end(), part.film.begin(), part.film.end());
    for (int next = 0; const auto& [shed, end] : part.water) {
      ledger_.film += shed;
      for (int at = std::exchange(next, end); at < end; ++at) {
        const double water = static_cast<double>(part.beads[at].volume) + part.beads[at].owed;
        if (water > ledger_.film) break;
        ledger_.film -= water;
        add(part.beads[at]);
      }
    }
  }
}

void Pane::merge(std::optional<Search> search) {
  discs_.resize(drops_.size());
  for_each_chunk(drops_.size(), chunk, [&](int first, int end) {
    for (int at = first; at < end; ++at) {
      const bool is_changing =
          drops_.is_moving(at) || drops_.owed[at] > 0 || drops_.tail_x[at] != 0 || drops_.tail_y[at] != 0;
      if (is_changing) {
        discs_[at] = swept_disc(drops_[at], true, physics_);
        drops_.wake(at);
      } else {
        const bool is_awake = drops_.awake[at] > 0;
        discs_[at] = {{drops_.x[at], drops_.y[at]}, drops_.radius[at] * physics_.attract_distance, is_awake};
        drops_.awake[at] -= is_awake ? 1 : 0;
      }
    }
  });
  events_.search = search.value_or(choose_search(discs_, physics_.torus));
  const std::vector<IndexPair> pairs = neighbours_.find(discs_, physics_.torus, events_.search);
  if (watcher.before_merging) watcher.before_merging(drops_, physics_, pairs);
  events_.mergers = merge_drops(drops_, pairs, physics_);
}

void Pane::remove_spent() {
  events_.gone.clear();
  // The middle half of the gutter takes what runs off. A fast drop might step over it, so its whole path counts.
  const auto reaches_gutter = [&](float at, float velocity, float size, float period) {
    const float rim = (period - size) / 4;
    const float from = at - velocity * physics_.step;
    const auto lap = [&](float point) { return floor_to_int((point + 2 * rim) / period); };
    return (at > size + rim && at < period - rim) || lap(from) != lap(at);
  };
  const bool has_gutter = physics_.torus.period.x > physics_.size.x;
  const auto runs_off = [&](int at) {
    return has_gutter && drops_.awake[at] != 0 &&
           (reaches_gutter(drops_.x[at], drops_.velocity_x[at], physics_.size.x, physics_.torus.period.x) ||
            reaches_gutter(drops_.y[at], drops_.velocity_y[at], physics_.size.y, physics_.torus.period.y));
  };
  const auto is_dry = [&](int at) { return drops_.volume[at] < least_volume; };
  const std::vector<int> spent = collect<int>(drops_.size(), chunk, [&](int first, int end, std::vector<int>& list) {
    for (int at = first; at < end; ++at) {
      if (2 * drops_.radius[at] > widest_drop && !is_dry(at)) {
        fail_key("pane",
                 "it floods: a drop has spread past {:.0f} mm. Tilt the pane, thicken trails.thickness, or lower "
                 "rain_rate or soak",
                 1000 * widest_drop);
      }
      if (is_dry(at) || runs_off(at)) list.push_back(at);
    }
  });
  for (const int at : spent) {
    (is_dry(at) ? ledger_.evaporated : ledger_.run_off) += static_cast<double>(drops_.volume[at]) + drops_.owed[at];
    events_.gone.push_back(drops_.id[at]);
  }
  drops_.remove(spent);
}

Ledger Pane::ledger() const {
  Ledger ledger = ledger_;
  for (int at = 0; at < drops_.size(); ++at) {
    ledger.on_pane += drops_.volume[at];
    ledger.film += drops_.owed[at];
  }
  return ledger;
}

}  // namespace riffle::glass
