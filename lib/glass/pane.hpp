#pragma once

#include <functional>

#include "glass/arrivals.hpp"
#include "glass/merging.hpp"
#include "glass/motion.hpp"
#include "glass/trails.hpp"

namespace riffle::glass {

/// m³ since the pane was dry. What has landed is the sum of the rest.
struct Ledger {
  double landed = 0;
  double on_pane = 0;
  double film = 0;
  double evaporated = 0;
  double run_off = 0;
};

/// What the last step did, beside changing the drops.
struct StepEvents {
  struct Laid {
    int id;
    Stroke stroke;
  };
  std::vector<Laid> film;
  std::vector<Merger> mergers;
  std::vector<int> gone;  // ids of the drops that merged, dried or ran off
  int moving = 0;
  Search search = Search::sorted_list;
};

/// Is shown what each half of a step starts from. Either call may be empty.
struct StepWatcher {
  std::function<void(const Drops&, const Physics&, const Surroundings&)> before_motion;
  std::function<void(const Drops&, const Physics&, std::span<const IndexPair>)> before_merging;
};

/// Water on one pane, step by step. Ids count up from 0.
class Pane {
 public:
  Pane(const Settings& settings, Random random, double step_seconds = 1 / steps_per_second);

  /// Puts a drop on the glass. Its radius and id are filled in.
  void land(Drop drop);
  /// Lands the rain and mist of that many seconds at once.
  void rain(double seconds);
  /// `sink` is the share of its volume that a moving drop loses in a second, beside evaporation. Without `search`,
  /// the density decides.
  void step(float sink = 0, std::optional<Search> search = std::nullopt);

  [[nodiscard]] const Physics& physics() const { return physics_; }
  [[nodiscard]] const Drops& drops() const { return drops_; }
  [[nodiscard]] float now() const { return static_cast<float>(steps_) * physics_.step; }
  [[nodiscard]] const StepEvents& events() const { return events_; }
  [[nodiscard]] Ledger ledger() const;

  StepWatcher watcher;

 private:
  void add(Drop drop);
  void leave_trails();
  void merge(std::optional<Search> search);
  void remove_spent();

  Physics physics_;
  TrailSettings trails_;
  Arrivals arrivals_;
  Random bead_runs_;
  Random bead_chance_;
  Drops drops_;
  Plane wetted_;
  std::vector<Disc> discs_;
  Neighbours neighbours_;
  StepEvents events_;
  Ledger ledger_;  // less what the drops hold and are owed
  int steps_ = 0;
  int next_id_ = 0;
};

}  // namespace riffle::glass
