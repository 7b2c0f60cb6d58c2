#pragma once

#include "preview/picture.hpp"
#include "river/water.hpp"

namespace riffle::preview {

inline constexpr int flow_chart_side = 1400;  // pixels, at the most

/// The river from above, north up: relief in grey, speed from dark blue to yellow, and streamlines that widen and
/// brighten downstream.
Picture draw_flow_chart(const river::Water& water);

}  // namespace riffle::preview
