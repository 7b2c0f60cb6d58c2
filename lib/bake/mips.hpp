#pragma once

#include "formats/texture.hpp"

namespace riffle {

/// What the samples of a page stand for.
struct MipRule {
  float zero = 0;         // the sample that is 0
  float unit_length = 0;  // of a normal, in samples; 0 for anything else
  bool is_srgb = false;
};

/// Every level after `page`, down to one texel a slice. Each texel is the mean of exactly the area that it covers, so
/// nothing is read past an edge: a map that wraps still wraps, and a frame takes nothing from its neighbours for as
/// long as its size halves evenly.
std::vector<Texture> make_mips(const Texture& page, int slices, const MipRule& rule);

}  // namespace riffle
