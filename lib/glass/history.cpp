#include "glass/history.hpp"

#include "core/fail.hpp"
#include "core/machine.hpp"

namespace riffle::glass {
namespace {

// A run is over in moments, and the rain that starts it gathers for minutes. So the soak can be hurried.
constexpr double soak_haste = 16;
constexpr int most_soak_steps = 600;

// Without rain, runs end by themselves, unless a pane tiles or a drop creeps. Those meet a sink that grows with time.
constexpr int steps_before_sink = 60;
constexpr float sink_growth = 0.01F;  // 1/s, in each step
constexpr int most_steps_to_rest = 480;

constexpr double most_landings = 2e7;
constexpr double most_drop_steps = 4e9;

int steps_in(double seconds) { return static_cast<int>(std::ceil(seconds * steps_per_second)); }
int soak_steps(const Settings& settings) { return std::min(steps_in(settings.soak / soak_haste), most_soak_steps); }

template <class AfterStep>
void come_to_rest(Pane& pane, const AfterStep& after_step) {
  for (int step = 0; step < most_steps_to_rest; ++step) {
    pane.step(sink_growth * static_cast<float>(std::max(0, step - steps_before_sink)));
    after_step();
    if (pane.events().moving == 0 && std::ranges::count(pane.drops().awake, 0) == pane.drops().size()) return;
  }
}

/// A drop that creeps less than its own radius has not run: its film still lies under it.
void find_run(Life& life, const Physics& physics) {
  const auto first_far = [&](auto key, auto end) {
    for (float distance = 0; key != end; ++key) {
      distance += length(key->velocity) * physics.step;
      if (distance > key->radius) return key->time;
    }
    return never;
  };
  life.first_run = first_far(life.keys.begin(), life.keys.end());
  if (life.first_run == never) return;
  const int last = first_far(life.keys.rbegin(), life.keys.rend());
  life.last_run = last == never ? life.first_run : std::max(life.first_run, last);
}

class Recorder {
 public:
  Recorder(const Pane& pane, History& history) : pane_(pane), history_(history) {
    for (int at = 0; at < pane.drops().size(); ++at) note(pane.drops()[at]).was_there = true;
  }

  void after_step() {
    ++time_;
    const Drops& drops = pane_.drops();
    for (int at = 0; at < drops.size(); ++at) {
      if (drops.awake[at] != 0) note(drops[at]);
    }
    const StepEvents& events = pane_.events();
    for (const int id : events.gone) {
      if (life_of(id) >= 0) history_.lives[life_of(id)].end = time_;
    }
    // Backwards, so that an heir who merges on in the same step hands its donors on.
    for (auto merger = events.mergers.rbegin(); merger != events.mergers.rend(); ++merger) {
      Trace& heir = trace_of(merger->heir);
      const int last = heir.heir >= 0 ? heir.heir : heir.life;
      trace_of(merger->donor).heir = last;
      if (life_of(merger->donor) >= 0) history_.lives[life_of(merger->donor)].heir = last;
    }
    for (const auto& [id, stroke] : events.film) lay(trace_of(id), stroke);
    if (time_ % 64 == 0)
      require_memory(2 * bytes_, "the record of the drops", "shorten loop.seconds, or shrink pane.size");
  }

  void finish() {
    for (const int id : pane_.drops().id) {
      Life& life = history_.lives[life_of(id)];
      life.is_left = true;
      life.end = never;
    }
    for (Life& life : history_.lives) find_run(life, history_.physics);
  }

 private:
  /// Indices into the history; a drop that merges as it lands has none.
  struct Trace {
    int life = -1;
    int heir = -1;
    int film = -1;
  };

  Trace& trace_of(int id) {
    if (id >= std::ssize(traces_)) traces_.resize(id + id / 4 + 1);
    return traces_[id];
  }
  int life_of(int id) { return trace_of(id).life; }

  Life& note(const Drop& drop) {
    if (life_of(drop.id) < 0) {
      trace_of(drop.id).life = static_cast<int>(history_.lives.size());
      history_.lives.emplace_back().begin = time_;
      bytes_ += sizeof(Life);
    }
    Life& life = history_.lives[life_of(drop.id)];
    life.keys.push_back({time_, drop.position, drop.velocity, drop.tail, history_.physics.radius_of(drop.volume)});
    bytes_ += sizeof(Key);
    return life;
  }

  /// Film levels itself, so each piece goes on from the last and follows the drop's changes only gradually. The short
  /// strokes of a slow drop are joined while they still lie under it.
  void lay(Trace& trace, const Stroke& stroke) {
    constexpr int most_joined = 12;
    const Vec2 end = stroke.from + stroke.travel;
    const Torus& torus = history_.physics.torus;
    LaidFilm next{{stroke, stroke.half_width, 0}, time_ - 1, time_};
    next.piece.stroke.thickness = 0;
    if (trace.film >= 0) {
      const LaidFilm& last = history_.film[trace.film];
      const Stroke& before = last.piece.stroke;
      if (time_ - last.from_time <= most_joined && length(torus.between(before.from, end)) < 0.4F * stroke.half_width) {
        next = last;
        next.to_time = time_;
      } else {
        next.piece.stroke = {
            torus.wrapped(before.from + before.travel), {}, last.piece.end_half_width, last.piece.end_thickness};
        trace.film = -1;
      }
    }
    Stroke& own = next.piece.stroke;
    own.travel = stroke.travel + torus.between(own.from, stroke.from);
    const float follow = length(own.travel) / (length(own.travel) + 3 * stroke.half_width);
    next.piece.end_half_width = mix(own.half_width, stroke.half_width, follow);
    next.piece.end_thickness = mix(own.thickness, stroke.thickness, follow);
    if (trace.film < 0) {
      trace.film = static_cast<int>(history_.film.size());
      history_.film.emplace_back();
      bytes_ += sizeof(LaidFilm);
    }
    history_.film[trace.film] = next;
  }

  const Pane& pane_;
  History& history_;
  std::vector<Trace> traces_;  // by id
  int time_ = 0;
  double bytes_ = 0;
};

}  // namespace

double require_affordable(const Settings& settings, double seconds) {
  const double per_second = Arrivals(settings, Random(0)).drops_per_second();
  const double landings = per_second * (settings.soak + seconds);
  const char* mend = "shrink pane.size, soak or loop.seconds, or coarsen the mist";
  if (landings > most_landings)
    fail_key("pane", "{:.3g} drops would land on it, and the limit is {:.3g}; {}", landings, most_landings, mend);
  // Drops merge before they stand closer than about twice the size of the finest.
  const double area = settings.pane.size[0] * settings.pane.size[1];
  const double finest = settings.mist.rate > 0 ? std::min(settings.mist.diameter, 3e-4) : 3e-4;
  const double standing = std::min(landings, area / square(2 * finest)) + area / square(0.003);
  const double drop_steps = standing * (soak_steps(settings) + steps_in(seconds) + most_steps_to_rest);
  if (drop_steps > most_drop_steps)
    fail_key("pane", "it could take {:.3g} drop-steps, and the limit is {:.3g}; {}", drop_steps, most_drop_steps, mend);
  require_memory(400 * (standing + per_second * seconds), "the record of the drops", mend);
  return standing;
}

History record(const Settings& settings, double seconds, Random random, const Progress& progress,
               const StepWatcher& watcher) {
  const int steps = steps_in(seconds);
  Pane pane(settings, random, seconds / steps);
  pane.watcher = watcher;
  const int soaking = soak_steps(settings);
  for (int step = 0; step < soaking; ++step) {
    pane.rain(settings.soak / soaking);
    pane.step();
    progress("soak", (step + 1.0) / soaking);
  }
  come_to_rest(pane, [] {});

  History history{pane.physics(), steps, {}, {}, {}};
  const Ledger before = pane.ledger();
  Recorder recorder(pane, history);
  for (int step = 0; step < steps; ++step) {
    pane.rain(seconds / steps);
    pane.step();
    recorder.after_step();
    progress("rain", (step + 1.0) / steps);
  }
  come_to_rest(pane, [&] { recorder.after_step(); });
  recorder.finish();

  // The film is the same at both ends of a loop, so whatever the recording added to it dries within one.
  const Ledger after = pane.ledger();
  history.ledger = {after.landed - before.landed, before.on_pane,
                    after.evaporated - before.evaporated + after.film - before.film, after.run_off - before.run_off,
                    after.on_pane};
  return history;
}

}  // namespace riffle::glass
