// The recording starts and ends at rest, so every run and every merge in it is whole. Laid round the loop, only its
// loose ends need tying: drops that were there at the start, and drops that are left at the end.
//
//  - One that is both, and has barely changed, stays for ever and slowly gives back what it gained.
//  - Any other that was there lands at a random time in the loop before it is first needed.
//  - Any other that is left evaporates over most of the loop that follows.
//
// Each rule counts from the drop's own events and not from the loop's start, so no instant is special. Drops of one
// lap have met in the simulation; drops of different laps have not, and must not overlap. Where they would, one is
// gone sooner or the other lands later. That only ever shortens lives, so one pass settles all.
#include <numeric>
#include <set>

#include "glass/history.hpp"

namespace riffle::glass {
namespace {

constexpr float shortest_fade = 0.5F;  // s

/// A drop keeps within this disc from one time until just before another.
struct Stay {
  int life;
  int from;
  int until;
};

int first_event(const Life& life) {
  if (!life.was_there) return life.keys[0].time;
  return life.keys.size() > 1 ? life.keys[1].time : life.end;
}

bool barely_changes(const Life& life, const History& history) {
  const Key& first = life.keys.front();
  const Key& last = life.keys.back();
  return life.was_there && life.is_left && last.time < history.steps && last.radius < 1.5F * first.radius &&
         last.radius > 0.8F * first.radius && life.first_run == never &&
         length(history.physics.torus.between(first.position, last.position)) < 0.25F * first.radius;
}

class Closer {
 public:
  explicit Closer(History& history)
      : history_(history),
        loop_(history.steps),
        least_fade_(std::min(loop_ / 3, static_cast<int>(shortest_fade / history.physics.step))) {}

  void extend(Random random) {
    for (int index = 0; index < std::ssize(history_.lives); ++index) {
      Life& life = history_.lives[index];
      recorded_ends_.push_back(life.end);
      if (barely_changes(life, history_)) {
        life.stays = true;
        life.end = loop_;
        const double kept = history_.physics.volume_of(life.keys[0].radius);
        history_.ledger.restored -= kept;
        history_.ledger.sunk -= kept;
        continue;
      }
      const auto share = [&](int draw, float low) {
        return static_cast<int>(static_cast<float>(loop_) * random.stream(draw).between(index, low, 0.95F));
      };
      if (life.is_left) life.end = life.keys.back().time + share(0, 0.6F);
      if (life.was_there) life.begin = first_event(life) - share(1, 0.1F) - 1;
      list_stays(index);
    }
  }

  void keep_laps_apart() {
    const Torus& torus = history_.physics.torus;
    // Two stays within the first lap cannot meet across laps, and a long loop has too many such pairs to list.
    for (std::size_t at = 0; at < stays_.size(); ++at)
      discs_[at].is_awake = stays_[at].from < 0 || stays_[at].until > loop_;
    std::vector<IndexPair> pairs = Neighbours().find(discs_, torus, choose_search(discs_, torus));
    std::ranges::sort(pairs);
    for (const auto& [a, b] : pairs) part(stays_[a], stays_[b]);
    for (const Stay& stay : stays_) part(stay, stay);
    history_.crossings = static_cast<int>(crossings_.size());
  }

  void set_fades() {
    for (Life& life : history_.lives) {
      if (!life.is_left || life.stays) continue;
      life.fade = std::min(life.keys.back().time, life.end - least_fade_);
      if (life.fade < life.begin && life.first_run == never) life.end = life.begin;
    }
    // A drop that is cut short, or whose heir is absent or fading, evaporates instead. The heir lands with that much
    // more. Heirs outlive their donors, so going backwards in time settles them first.
    std::vector<int> order(history_.lives.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int index) { return history_.lives[index].end; });
    for (const int index : order) {
      Life& life = history_.lives[index];
      if (life.is_left || life.begin >= life.end) continue;
      const Life* heir = life.heir < 0 ? nullptr : &history_.lives[life.heir];
      const bool is_taken = heir == nullptr || heir->stays ||
                            (heir->begin <= life.end && life.end <= std::min(heir->fade, heir->end - 1));
      if (is_taken && life.end == recorded_ends_[index]) continue;
      life.heir = -1;
      life.fade = life.end - least_fade_;
      const double water = history_.physics.volume_of(life.keys.back().radius);
      history_.ledger.restored += water;
      history_.ledger.sunk += water;
    }
  }

 private:
  void list_stays(int index) {
    const Life& life = history_.lives[index];
    const Physics& physics = history_.physics;
    float allowed = 0;
    for (const Key& key : life.keys) {
      const Vec2 half_step = key.velocity * (physics.step / 2);
      const Vec2 centre = physics.torus.wrapped(key.position - half_step);
      const float reach = key.radius + length(half_step);
      const bool is_first = &key == life.keys.data();
      if (!is_first) {
        const float needed = length(physics.torus.between(discs_.back().centre, centre)) + reach;
        if (needed < allowed) {
          discs_.back().reach = std::max(discs_.back().reach, needed);
          continue;
        }
        stays_.back().until = key.time;
      }
      discs_.push_back({centre, reach, true});
      stays_.push_back({index, is_first ? life.begin : key.time, life.end});
      allowed = 1.25F * reach;
    }
  }

  /// Ends `leaver`, or delays `comer`, or both, so that they do not share the times from `from` until `until`. Those
  /// are the leaver's times, and `lag` more than the comer's. Nothing that has begun to run can land later,
  /// and nothing that has yet to run can end. One that waits to be merged ends only as a last resort.
  bool hand_over(Life& leaver, Life& comer, int from, int until, int lag, bool is_last_resort) const {
    const int earliest = leaver.is_left || is_last_resort ? std::clamp(leaver.last_run + 1, from, until) : until;
    const int latest = std::clamp(comer.first_run + lag, from, until);
    if (earliest > latest) return false;
    const int midway = (leaver.keys.back().time + least_fade_ + first_event(comer) + lag) / 2;
    const int cut = std::clamp(midway, earliest, latest);
    if (cut < until) leaver.end = std::min(leaver.end, cut);
    if (cut > from) comer.begin = std::max(comer.begin, cut - lag);
    return true;
  }

  void part(const Stay& a, const Stay& b) {
    Life& one = history_.lives[a.life];
    Life& other = history_.lives[b.life];
    for (int laps = (a.from - b.until) / loop_; laps * loop_ < a.until - b.from; ++laps) {
      const int lag = laps * loop_;
      const int from = std::max({a.from, one.begin, b.from + lag, other.begin + lag});
      const int until = std::min({a.until, one.end, b.until + lag, other.end + lag});
      if (laps == 0 || from >= until) continue;
      // By choice it is the older that leaves.
      const auto attempt = [&](bool older_leaves, bool is_last_resort) {
        return older_leaves == (laps > 0) ? hand_over(one, other, from, until, lag, is_last_resort)
                                          : hand_over(other, one, from - lag, until - lag, -lag, is_last_resort);
      };
      if (!attempt(true, false) && !attempt(false, false) && !attempt(true, true) && !attempt(false, true))
        crossings_.insert({a.life, b.life});
    }
  }

  History& history_;
  int loop_;
  int least_fade_;
  std::vector<int> recorded_ends_;
  std::vector<Disc> discs_;
  std::vector<Stay> stays_;  // one for each disc
  std::set<IndexPair> crossings_;
};

}  // namespace

void close_loop(History& history, Random random) {
  Closer closer(history);
  closer.extend(random);
  closer.keep_laps_apart();
  closer.set_fades();
}

}  // namespace riffle::glass
