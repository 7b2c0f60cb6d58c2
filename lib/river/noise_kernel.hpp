#pragma once

#include <span>
#include <vector>

#include "core/random.hpp"

namespace riffle::river {

/// `fractal_noise` at (x, `y`) ÷ `size` for each of `xs`, with the same bits.
std::vector<float> noise_along(Random random, std::span<const float> xs, float y, float size, int octaves);

}  // namespace riffle::river
