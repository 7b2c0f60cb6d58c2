#pragma once

#include "core/loop.hpp"
#include "gpu/compute.hpp"
#include "rain/rings.hpp"
#include "rain/spot_ripples.hpp"
#include "rain/spots.hpp"
#include "rain/wetting.hpp"

// The stages that make the maps of `ripples` and `puddles`, each on the chosen back end.
namespace riffle::gpu {

Image make_spots(Compute& compute, const rain::SpotPattern& pattern);
Image ripple_normal(Compute& compute, const rain::SpotRipples& ripples, const Loop& loop, int frame);
Plane ring_height(Compute& compute, const rain::RingField& field, int frame);

Image wetness(Compute& compute, const rain::FloodMap& map, rain::Moment moment);
Image wet_material(Compute& compute, const Image& dry, const Image& wetness);

}  // namespace riffle::gpu
