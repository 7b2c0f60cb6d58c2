#pragma once

#include "river/river_waves.hpp"

namespace riffle::river {

/// 1 in the water and 0 on land, ½ at the shoreline, over `feather` cells.
Plane make_mask(const Water& water, double feather);

/// Each octave's weight from 0 to 1: standing waves where the flow nears the critical speed, boils where it is fast
/// or foaming, ripples everywhere, and nothing at the bank.
Image make_amplitude(const Water& water, const Plane& foam, const std::vector<RiverOctave>& octaves);

/// The share of each octave's sharpness, and the phase noise that keeps the advection from pulsing.
Image make_modulation(const Water& water, const std::vector<RiverOctave>& octaves, Random random);

}  // namespace riffle::river
