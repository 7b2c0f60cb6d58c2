#pragma once

#include "rain/puddles.hpp"

namespace riffle::rain {

/// Two planes from 0 to 1: how soaked the ground is, and how wholly water covers it.
Image wetness(const FloodMap& map, Moment moment);

/// A material's planes. Colour is linear, and the normal is a unit vector. The last is the porosity of a dry
/// material, and the reflectance, seen head on, of a wet one.
namespace material {
enum Channel { red, green, blue, east, north, up, roughness, porosity, reflectance = porosity, channels };
}

/// For a material with no porosity of its own: rough ones soak up water, and polished ones do not.
constexpr float porosity_of(float roughness) { return saturate(2.5F * roughness - 1.25F); }

/// `dry` under the two planes that `wetness` gave.
Image wet_material(const Image& dry, const Image& wetness);

}  // namespace riffle::rain
