#pragma once

#include <riffle/surface.hpp>

#include "recipe/json.hpp"

// Selections and interactions as JSON, in world metres. docs/runtime.md gives the keys.
namespace riffle {

Json list_patches(std::span<const surface::Patch> patches);

/// An object of `effects`, `capsules` and `hulls`.
Json list_interactions(const surface::Interactions& interactions);

}  // namespace riffle
