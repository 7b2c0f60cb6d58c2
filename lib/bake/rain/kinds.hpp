#pragma once

#include "bake/job.hpp"

namespace riffle {

Kind ripples_kind();
Kind splashes_kind();
Kind streaks_kind();
Kind rainfall_kind();
Kind puddles_kind();

}  // namespace riffle
