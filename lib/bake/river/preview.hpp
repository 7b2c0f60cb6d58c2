#pragma once

#include "bake/job.hpp"
#include "bake/river/site.hpp"
#include "preview/river_camera.hpp"

namespace riffle {

FileOutput plan_river_preview();

void write_river_preview(Context& context, const Site& site, const river::Model& model,
                         const preview::RiverCameraSettings& settings);

}  // namespace riffle
