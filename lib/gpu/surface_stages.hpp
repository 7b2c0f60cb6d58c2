#pragma once

#include "gpu/compute.hpp"
#include "surface/deformers.hpp"

// The stages of the run-time surface. `base` is the height at rest, and is null for open water, which repeats.
namespace riffle::gpu {

Image deform(Compute& compute, Image displacement, const Plane* base, float cell_size,
             const surface::Deformers& deformers);

/// Compares all that a game does with one frame: it disturbs the water, draws patches of it, and probes it.
void compare_surface(Compute& compute, const surface::PatchTree& tree, Image displacement, const Plane* base);

}  // namespace riffle::gpu
