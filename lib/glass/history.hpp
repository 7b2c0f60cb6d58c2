#pragma once

#include <riffle/progress.hpp>

#include "glass/pane.hpp"

// One loop's rain, recorded drop by drop. Times are in steps from the loop's start. They run on past both its ends,
// and are laid round the loop only when a frame is asked for.
namespace riffle::glass {

/// A drop after a step that changed it. Until its next key it only evaporates.
struct Key {
  int time;
  Vec2 position;
  Vec2 velocity;
  Vec2 tail;
  float radius;
};

inline constexpr int never = 1 << 29;

struct Life {
  std::vector<Key> keys;
  int begin = 0;          // it is on the pane from this time
  int end = 0;            // until just before this one
  int fade = never;       // from here it shrinks, to nothing at `end`
  int heir = -1;          // the life that it merges into
  int first_run = never;  // the span in which it runs
  int last_run = -never;
  bool was_there = false;  // when the recording began
  bool is_left = false;    // when it ended
  bool stays = false;      // for the whole loop, and comes back to the size and place that it began with
};

/// Film whose width and thickness go evenly from the stroke's own, at its start, to those at its end.
struct FilmPiece {
  Stroke stroke;
  float end_half_width;
  float end_thickness;
};

struct LaidFilm {
  FilmPiece piece;
  int from_time;
  int to_time;
};

/// m³ in one loop, after which the pane holds what it held before. The first two are the sum of the rest.
struct LoopLedger {
  double landed = 0;
  double restored = 0;  // lands in place of standing drops that were swept away
  double evaporated = 0;
  double run_off = 0;
  double sunk = 0;  // evaporates early, so that the loop closes
};

struct History {
  Physics physics;
  int steps = 0;  // in the loop
  std::vector<Life> lives;
  std::vector<LaidFilm> film;
  LoopLedger ledger;
  int crossings = 0;  // pairs of drops from different laps that could not be kept apart
};

/// Refuses a pane and a loop that would take too long, or too much memory. Returns a bound on the drops in a frame.
double require_affordable(const Settings& settings, double seconds);

/// Soaks a dry pane and lets it come to rest, then records `seconds` of rain, and the runs that outlast it.
History record(const Settings& settings, double seconds, Random random, const Progress& progress = no_progress,
               const StepWatcher& watcher = {});

/// Gives every life a beginning and an end on the circle of the loop's time.
void close_loop(History& history, Random random);

}  // namespace riffle::glass
