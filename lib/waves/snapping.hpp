#pragma once

#include "waves/sea_settings.hpp"

// Waves that a user spelled out must come out as asked, within this much.
namespace riffle::waves {

inline constexpr double most_snap = 0.05;

/// A source's wavelength and its frequency in radians per second.
std::pair<double, double> ring_wave(const RingSource& source, const CircularLayer& layer, double tile_size);

/// The first loop of `least` seconds or more that holds all spelled-out waves within `tolerance`.
double loop_that_fits(const SeaSettings& settings, double least, double tolerance);

/// Throws unless they fit the tile, with a size or a loop in which they do.
void require_spelled_waves_fit(const SeaSettings& settings, const Tile& tile);

}  // namespace riffle::waves
