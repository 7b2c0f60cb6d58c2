#pragma once

#include "bake/job.hpp"

namespace riffle {

Kind calibration_kind();

}  // namespace riffle
