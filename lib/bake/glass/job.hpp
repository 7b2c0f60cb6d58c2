#pragma once

#include "bake/job.hpp"

namespace riffle {

Kind glass_kind();

}  // namespace riffle
