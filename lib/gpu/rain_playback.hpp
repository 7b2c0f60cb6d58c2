#pragma once

#include "gpu/compute.hpp"
#include "rain/rainfall.hpp"
#include "rain/streaks.hpp"

// What a game does with a bake of `rainfall`, `streaks` or `splashes` at run time, done by the shader library and by
// the C++ library and compared. They write no output, so call them only when comparing.
namespace riffle::gpu {

void compare_quads(Compute& compute, const std::vector<RainDrop>& drops, const RainVolume& volume, const Plane& cover,
                   double cell_size);
void compare_streaks(Compute& compute, const rain::StreakLibrary& library);
void compare_sprite_blend(Compute& compute, const Image& first, const Image& second);

}  // namespace riffle::gpu
