#pragma once

#include "bake/job.hpp"

namespace riffle {

Kind river_kind();

}  // namespace riffle
