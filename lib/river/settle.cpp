#include "river/settle.hpp"

#include <deque>

#include "core/fail.hpp"
#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "river/hollows.hpp"
#include "river/levels.hpp"
#include "river/surplus.hpp"
#include "river/wet_area.hpp"

namespace riffle::river {
namespace {

/// How much the time average moved from one window to the next.
struct Change {
  double volume = 0;     // Σ|Δdepth|, m
  double discharge = 0;  // Σ|Δq|
  double flowing = 0;    // Σ|q|, with a slow current added so that a lake's faint gyres count for little
  double wet_cells = 0;
  float largest = 0;
  Cell where;
};

constexpr float slow_current = 0.1F;  // m/s

Change compare(const Flow& before, const Flow& after) {
  const auto in_row = [&](int y) {
    Change row;
    const auto [first, last] = used_span(after.depth, y);
    for (int x = first; x < last; ++x) {
      if (after.depth(x, y) <= scheme::dry_depth) continue;
      const float deeper = std::abs(after.depth(x, y) - before.depth(x, y));
      row.volume += deeper;
      row.discharge +=
          std::abs(after.east(x, y) - before.east(x, y)) + std::abs(after.north(x, y) - before.north(x, y));
      row.flowing += std::abs(after.east(x, y)) + std::abs(after.north(x, y)) + slow_current * after.depth(x, y);
      ++row.wet_cells;
      if (deeper > row.largest) std::tie(row.largest, row.where) = std::pair(deeper, Cell{x, y});
    }
    return row;
  };
  return reduce_in_order(after.depth.height(), Change{}, in_row, [](const Change& a, const Change& b) {
    const Change& worse = b.largest > a.largest ? b : a;
    return Change{a.volume + b.volume,   a.discharge + b.discharge,
                  a.flowing + b.flowing, a.wet_cells + b.wet_cells,
                  worse.largest,         worse.where};
  });
}

/// Shares of the inflow, or of the discharge for `pattern`. Coarse grids only have to come near.
struct Tolerance {
  double imbalance;
  double storage;
  double pattern;
};
constexpr Tolerance final_tolerance{0.003, 0.01, 0.02};
constexpr Tolerance coarse_tolerance{0.03, 0.06, 0.05};

std::string describe(const Problem& problem, Cell cell) {
  const auto [east, north] = problem.place.centre(cell.x, cell.y);
  return fmt::format("[{:.1f}, {:.1f}]", east, north);
}

[[noreturn]] void fail_trapped(const Problem& problem, Cell lowest) {
  fail_key(
      "edges",
      "the water has no way out: it gathers at {}, and rises without end. It can reach only walls, nodata and open "
      "edges where the ground climbs away from the map. Open the downstream edge, give that edge a \"level\", or "
      "set terrain.nodata to \"drain\"",
      describe(problem, lowest));
}

/// Averages the flow over ever longer windows until two in a row agree. Wakes may never come to rest, but their
/// average does.
class Settler {
 public:
  Settler(const Problem& problem, const Route& route, const SettleOptions& options, bool is_final)
      : problem_(problem), route_(route), options_(options), is_final_(is_final) {}

  Solution run(State start, const Progress& progress) {
    const auto [origin, cell_size, width, height] = problem_.place;
    std::unique_ptr<Stepper> stepper = options_.make_stepper(problem_, std::move(start));
    Solution solution{Flow(width, height), {}};
    Flow earlier(width, height);
    int windows = 0;
    constexpr int first_window = 192;                         // steps, at the most
    const int crossing = std::max(64, (width + height) / 6);  // steps in which a lake's sloshing averages out
    for (double window = options_.starts_dry ? crossing : std::min(crossing, first_window);; window *= 1.12) {
      std::swap(earlier, solution.flow);
      const int steps = round_up(static_cast<int>(window), scheme::averaging_interval);
      const double seconds = stepper->advance(steps, solution.flow);
      solution.steps += steps;
      solution.seconds += seconds;
      const Change change = compare(earlier, solution.flow);
      const double excess = measure(solution, change, seconds);
      if (excess <= 1) return solution;
      if (!std::isfinite(excess) || solution.steps >= step_limit(change.wet_cells)) {
        if (!is_final_) return solution;
        fail_unsettled(solution, change);
      }
      if (progress) progress("flow", 1 / (1 + std::log(excess)));

      if (options_.starts_dry) continue;
      // A correction shows as a change in the next window, so none is made near the end. Nor is any made in late
      // windows, so that it cannot keep a river unsettled.
      const bool may_correct = ++windows <= 16 && excess > 3;
      const std::vector<Lift> lifts =
          steps >= crossing ? estimate_lifts(problem_, route_, solution.flow, seconds) : std::vector<Lift>();
      if (may_correct || !lifts.empty()) hasten(stepper, lifts);
    }
  }

 private:
  /// Moves the state towards the steady one where time stepping would be slow to.
  void hasten(std::unique_ptr<Stepper>& stepper, const std::vector<Lift>& lifts) const {
    const auto change = [&](State& state) {
      for (const Lift& lift : lifts) {
        for (const auto [x, y] : lift.lake->cells)
          state.flow.depth(x, y) = std::max(state.flow.depth(x, y) + lift.rise, 0.0F);
      }
      if (lifts.empty()) remove_surplus(problem_, state);
    };
    if (stepper->amend(change)) return;
    State state = stepper->state();
    stepper.reset();
    change(state);
    stepper = options_.make_stepper(problem_, std::move(state));
  }

  /// Fills in the solution's balance and residual, and returns the worst measure over its tolerance.
  double measure(Solution& solution, const Change& change, double seconds) const {
    const Tolerance& tolerance = is_final_ ? final_tolerance : coarse_tolerance;
    const double cell_area = square(problem_.place.cell_size);
    solution.balance = measure_balance(problem_, solution.flow);
    // A still lake is judged against a rise of a micrometre a second.
    const double scale = problem_.supplied() > 0
                             ? solution.balance.inflow
                             : std::max(solution.balance.inflow, 1e-6 * cell_area * change.wet_cells + 1e-30);
    solution.residual = change.volume * cell_area / seconds / scale;
    const double imbalance = std::abs(solution.balance.inflow - solution.balance.outflow) / scale;
    const double pattern = change.discharge / (change.flowing + 1e-30);
    return std::max(
        {solution.residual / tolerance.storage, imbalance / tolerance.imbalance, pattern / tolerance.pattern});
  }

  /// Hundreds of crossings of the map by a wave; more on a small grid, where slow water can be waited for.
  [[nodiscard]] double step_limit(double wet_cells) const {
    if (options_.step_limit) return *options_.step_limit;
    return std::max(300.0 * (problem_.place.width + problem_.place.height), std::min(2e6, 2e10 / (wet_cells + 1)));
  }

  [[noreturn]] void fail_unsettled(const Solution& solution, const Change& change) const {
    fail_input(
        "the flow does not settle: after {} steps ({:.0f} s), {:.4g} m³/s comes in and {:.4g} m³/s goes out, and the "
        "depth at {} still changes by {:.2g} m. Water is filling or sloshing there; start it full with initial_level, "
        "add roughness, or raise step_limit",
        solution.steps, solution.seconds, solution.balance.inflow, solution.balance.outflow,
        describe(problem_, change.where), change.largest);
  }

  const Problem& problem_;
  const Route& route_;
  const SettleOptions& options_;
  bool is_final_;
};

/// A grid is worth solving on while the river is still a few cells wide there; on a large map, even two.
bool can_coarsen(const Problem& problem) {
  const double fewest_across = problem.place.cells() > 500'000 ? 2 : 3;
  return std::min(problem.place.width, problem.place.height) >= 32 &&
         Regime(problem.supplied()).width >= 2 * fewest_across * problem.cell_size();
}

}  // namespace

Balance measure_balance(const Problem& problem, const Flow& flow) {
  Balance balance;
  for (const Spring& spring : problem.springs) balance.inflow += spring.rise * square(problem.place.cell_size);
  for (const Opening& opening : problem.openings) {
    const double leaving = flow.leaving(opening.cell, opening.side) * problem.place.cell_size;
    (opening.type == Opening::Type::overfall ? balance.drained : balance.by_side[static_cast<int>(opening.side)]) +=
        leaving;
  }
  for (const double net : balance.by_side) (net > 0 ? balance.outflow : balance.inflow) += std::abs(net);
  balance.outflow += balance.drained;
  return balance;
}

Solution settle(const Problem& problem, const SettleOptions& options) {
  // Depths from 256 m leave the lattice of levels, and rounding alone would stir a lake that nothing drives.
  if (problem.springs.empty() && problem.openings.empty() &&
      problem.initial_level.value_or(-wall_bed) >= range_of(problem.bed).low + 256) {
    Solution still{Flow(problem.place.width, problem.place.height), {}};
    fill_to_initial_level(problem, still.flow.depth);
    return still;
  }

  std::vector<Route> routes;
  routes.push_back(trace_route(problem));
  if (routes[0].trapped) fail_trapped(problem, *routes[0].trapped);

  std::deque<Problem> coarser;
  const auto grid = [&](std::size_t level) -> const Problem& { return level == 0 ? problem : coarser[level - 1]; };
  while (!options.starts_dry && can_coarsen(grid(coarser.size()))) {
    Problem coarse = coarsen(grid(coarser.size()));
    Route route = trace_route(coarse);
    if (route.trapped) break;
    coarser.push_back(std::move(coarse));
    routes.push_back(std::move(route));
  }

  const auto grids = static_cast<int>(routes.size());
  Solution solution;
  for (int level = grids - 1; level >= 0; --level) {
    const Problem& here = grid(level);
    State start(here.place.width, here.place.height);
    if (level + 1 < grids) {
      start = refine(grid(level + 1), solution.flow, here);
      solution = {};
      coarser.pop_back();
    }
    fill_to_initial_level(here, start.flow.depth);
    if (!options.starts_dry) fill_hollows(here, routes[level], start.flow.depth);
    const Progress progress = [&](std::string_view stage, double done) {
      if (options.progress) options.progress(stage, (grids - 1 - level + done) / grids);
    };
    solution = Settler(here, routes[level], options, level == 0).run(std::move(start), progress);
    keep_fed_water(here, solution.flow);
  }
  solution.grids = grids;
  return solution;
}

}  // namespace riffle::river
