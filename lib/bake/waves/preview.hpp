#pragma once

#include "bake/job.hpp"
#include "preview/sea_scene.hpp"
#include "waves/sea.hpp"
#include "waves/surface_maps.hpp"

namespace riffle {

void write_sea_preview(Context& context, const waves::Sea& full, const waves::WhitecapSettings& foam,
                       const preview::SeaViewSettings& settings);

}  // namespace riffle
