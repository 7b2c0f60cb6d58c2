#pragma once

#include <functional>
#include <memory>

#include "river/problem.hpp"

namespace riffle::river {

/// Numbers of the scheme that its CPU and GPU forms share; docs/river.md derives them.
namespace scheme {
inline constexpr float dry_depth = 1e-6F;         // m; a shallower face carries nothing
inline constexpr float courant = 0.9F;            // of the stability limit
inline constexpr float wave_damping = 0.1F;       // weight of ∂h/∂t in the pressure; nothing at a steady state
inline constexpr float steepest_slope = 1.0F;     // beyond 45° water falls, and accelerates no faster
inline constexpr float downwind_share = 0.1F;     // of an accelerating velocity; 0.3 is unstable
inline constexpr float least_depth_share = 0.9F;  // of the upwind depth, that a face carries over a brink
inline constexpr int averaging_interval = 4;      // steps between samples of the mean

/// With a = |u| + |v| and λ = Δt/Δx, a step is stable while aλ + 2(1 + 2·damping)·gh·λ² ≤ 1. So 1/λ must reach the
/// signal speed ½(a + √(a² + stiffness·h)).
inline constexpr float wave_stiffness = 8 * (1 + 2 * wave_damping) * gravity;

/// The least signal speed that a step allows for: enough for water to start down a dry cliff.
inline float least_speed(float cell_size) { return 0.7F * std::sqrt(gravity * cell_size); }

/// Per step, how fast a level edge follows the flow through it. Waves pass out of the map much faster than this,
/// so the edge absorbs them.
inline float level_relaxation(const Placement& place) {
  return 0.5F / static_cast<float>(std::max(place.width, place.height));
}
}  // namespace scheme

/// Shallow water at one instant.
struct State {
  Flow flow;
  Plane east_velocity;  // on the same faces as the discharges, m/s
  Plane north_velocity;

  State() = default;
  State(int width, int height)
      : flow(width, height), east_velocity(width, height, 2), north_velocity(width, height, 2) {}
};

/// The fastest signal in `state`, which sets the first time step, m/s.
float signal_speed(const Problem& problem, const State& state);

/// The velocity out through each opening, from which level edges start.
std::vector<float> outward_velocities(const Problem& problem, const State& state);

/// Advances shallow water in time. It holds the state, wherever that lives.
class Stepper {
 public:
  Stepper() = default;
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;
  virtual ~Stepper() = default;

  /// Takes `steps` steps, a multiple of the averaging interval, and returns the seconds that they covered. `mean`
  /// receives their time average; it is zero, or was filled by an earlier call.
  virtual double advance(int steps, Flow& mean) = 0;
  [[nodiscard]] virtual State state() const = 0;
  /// Changes the state in place, as if the stepper were made anew from the result. False where it cannot.
  virtual bool amend(const std::function<void(State&)>& /*change*/) { return false; }
};

/// `problem` must outlive the stepper.
using StepperFactory = std::function<std::unique_ptr<Stepper>(const Problem& problem, State start)>;

std::unique_ptr<Stepper> make_cpu_stepper(const Problem& problem, State start);

}  // namespace riffle::river
