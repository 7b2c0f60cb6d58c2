#pragma once

#include <cstdint>

#include "core/grid.hpp"

namespace riffle::rain {

/// A tile of `across` × `across` discs that never touch.
struct SpotPattern {
  int across;
  std::uint32_t seed;
  int resolution;
};

/// Four planes from 0 to 1: closeness, which is 1 at a spot's centre and 0 from its rim outward; the direction from
/// the centre, east and north, as ½ + ½·direction; and the spot's start time. The last three carry on past the rim, so
/// that filtering does not bend them.
Image make_spots(const SpotPattern& pattern);

}  // namespace riffle::rain
