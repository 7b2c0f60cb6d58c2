#pragma once

#include "glass/drawing.hpp"
#include "gpu/compute.hpp"

namespace riffle::gpu {

/// When comparing, it makes the GPU repeat steps of a pane from the states that the CPU passes through. One drop's
/// fate changes all that follows, so two separate runs would not agree, and a GPU bake simulates on the CPU.
glass::StepWatcher watch_pane(Compute& compute);

Image draw_glass(Compute& compute, const glass::Scene& scene, const glass::Physics& physics,
                 const glass::Window& window);

}  // namespace riffle::gpu
