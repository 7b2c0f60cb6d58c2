#pragma once

#include "bake/job.hpp"

namespace riffle {

Kind waves_kind();

}  // namespace riffle
