#pragma once

#include <functional>
#include <string_view>

namespace riffle {

/// Told the name of a stage and how much of it is done, from 0 to 1.
using Progress = std::function<void(std::string_view stage, double done)>;

inline void no_progress(std::string_view /*stage*/, double /*done*/) {}

}  // namespace riffle
