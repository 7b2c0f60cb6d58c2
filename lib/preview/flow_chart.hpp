#pragma once

#include "preview/picture.hpp"
#include "river/water.hpp"

namespace riffle::preview {

/// The river from above, north up: relief in grey, speed from dark blue to yellow, and streamlines that widen and
/// brighten downstream. `side` is its longer one, in pixels.
Picture draw_flow_chart(const river::Water& water, int side);

}  // namespace riffle::preview
