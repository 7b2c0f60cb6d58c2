#pragma once

#include <span>
#include <string>
#include <string_view>

namespace riffle {

/// A binary PLY file of points. `records` are little-endian floats, one for each of `properties` in turn.
std::string encode_ply(std::span<const std::string_view> properties, std::string_view records);

}  // namespace riffle
