#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <riffle/progress.hpp>

#include "river/stepper.hpp"

namespace riffle::river {

/// The water that crosses the map's boundary, m³/s.
struct Balance {
  double inflow = 0;
  double outflow = 0;
  std::array<double, 4> by_side{};  // net, outward
  double drained = 0;               // into holes of nodata
};

Balance measure_balance(const Problem& problem, const Flow& flow);

struct SettleOptions {
  StepperFactory make_stepper = make_cpu_stepper;
  std::optional<int> step_limit;  // on each grid
  Progress progress;
  bool starts_dry = false;  // with plain time stepping on one grid, as a baseline
};

struct Solution {
  Flow flow;  // the time average, with depth 0 where dry
  Balance balance;
  double residual = 0;  // water still moving into or out of storage, as a share of the inflow
  int grids = 0;
  int steps = 0;       // on the finest grid
  double seconds = 0;  // simulated there
};

/// Runs the flow until its time average is steady. Throws where the water has no way out, or does not settle.
Solution settle(const Problem& problem, const SettleOptions& options = {});

}  // namespace riffle::river
