#pragma once

#include "preview/picture.hpp"
#include "river/water.hpp"

namespace riffle::preview {

/// The river from above, north up: relief in grey, speed from dark blue to yellow, and streamlines that widen and
/// brighten downstream. Its edges are marked in metres east and north. `side` is the longer one, in pixels.
Texture draw_flow_chart(const river::Water& water, int side);

}  // namespace riffle::preview
