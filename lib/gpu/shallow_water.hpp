#pragma once

#include "gpu/compute.hpp"
#include "river/settle.hpp"

namespace riffle::gpu {

/// A stepper whose state stays on the device; only each window's average comes back.
std::unique_ptr<river::Stepper> make_stepper(Device& device, const river::Problem& problem, const river::State& start);

/// `river::settle` on the chosen back end. When comparing, both take the same steps from the states that the CPU
/// passes through, and each also settles on its own.
river::Solution settle(Compute& compute, const river::Problem& problem, river::SettleOptions options);

}  // namespace riffle::gpu
