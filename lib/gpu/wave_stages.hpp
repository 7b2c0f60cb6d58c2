#pragma once

#include "gpu/compute.hpp"
#include "waves/circular.hpp"
#include "waves/derivatives.hpp"
#include "waves/particles.hpp"
#include "waves/surface_maps.hpp"
#include "waves/synthesis.hpp"

// The stages of lib/waves, each on the chosen back end.
namespace riffle::gpu {

/// The sum of `tiles` at `phase` of their loop.
Image splat_particles(Compute& compute, std::span<const waves::ParticleTile> tiles, int resolution, float phase);

/// The GPU sums the modes directly, with no FFT. `name` is the stage's.
Image synthesise(Compute& compute, std::string_view name, const waves::Synthesis& synthesis, int resolution,
                 const Loop& loop, int frame);

Image draw_rings(Compute& compute, const std::vector<waves::Rings>& rings, int resolution, const Loop& loop, int frame);

waves::Derivatives differentiate(Compute& compute, const Image& displacement, const Plane* base, float cell_size,
                                 Border border);

Image step_whitecaps(Compute& compute, const waves::WhitecapStep& step, const Plane& strain, const Plane& gathered);

Image refract(Compute& compute, const Image& normal, float depth);

}  // namespace riffle::gpu
