#include "glass/pane.hpp"

#include "core/fail.hpp"
#include "core/parallel.hpp"

namespace riffle::glass {
namespace {

enum Stream { flaw_stream, rain_stream, bead_run_stream, bead_chance_stream };

constexpr int most_unsorted = 30'000;  // drops; these fit in the cache in any order
constexpr int steps_between_sorts = 16;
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
  events_.film.clear();
  events_.moving = 0;
  const Random chance = bead_chance_.stream(steps_);
  const int count = drops_.size();
  double dried = 0;
  for (int at = 0; at < count; ++at) dried += drops_.dried[at];
  ledger_.evaporated += dried;
  for (int at = 0; at < count; ++at) {
    if (!drops_.is_moving(at)) continue;
    ++events_.moving;
    if (drops_.shed[at] == 0) continue;
    const Stroke stroke = stroke_behind(drops_[at], drops_.shed[at], physics_);
    ledger_.film += drops_.shed[at];
    events_.film.push_back({drops_.id[at], stroke});
    mark_wetted(wetted_, stroke, now(), physics_.torus);
    for (const Drop& bead : seed_beads(stroke, bead_runs_, chance.stream(drops_.id[at]), trails_)) {
      const double water = static_cast<double>(bead.volume) + bead.owed;
      if (water > ledger_.film) break;
      ledger_.film -= water;
      add(bead);
    }
  }
}

void Pane::merge(std::optional<Search> search) {
  constexpr int chunk = 8192;
  discs_.resize(drops_.size());
  parallel_bands(divide_up(drops_.size(), chunk), [&](int part) {
    const int last = std::min(drops_.size(), (part + 1) * chunk);
    for (int at = part * chunk; at < last; ++at) {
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
  for (int at = drops_.size(); at-- > 0;) {
    const bool is_dry = drops_.volume[at] < least_volume;
    if (!is_dry) {
      if (2 * drops_.radius[at] > widest_drop) {
        fail_key("pane",
                 "it floods: a drop has spread past {:.0f} mm. Tilt the pane, thicken trails.thickness, or lower "
                 "rain_rate or soak",
                 1000 * widest_drop);
      }
      if (!has_gutter || drops_.awake[at] == 0) continue;
      if (!reaches_gutter(drops_.x[at], drops_.velocity_x[at], physics_.size.x, physics_.torus.period.x) &&
          !reaches_gutter(drops_.y[at], drops_.velocity_y[at], physics_.size.y, physics_.torus.period.y))
        continue;
    }
    (is_dry ? ledger_.evaporated : ledger_.run_off) += static_cast<double>(drops_.volume[at]) + drops_.owed[at];
    events_.gone.push_back(drops_.id[at]);
    drops_.remove(at);
  }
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
