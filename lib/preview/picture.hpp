#pragma once

#include "core/grid.hpp"
#include "core/vector.hpp"
#include "formats/texture.hpp"

namespace riffle::preview {

/// Linear RGB.
using Colour = Vec3;
using Picture = Grid<Colour>;

constexpr Colour grey(float value) { return {value, value, value}; }

/// To 8-bit sRGB, through a film curve that rolls highlights off. A picture wider than `width` is averaged down.
Texture develop(const Picture& picture, int width);

}  // namespace riffle::preview
