#pragma once

#include <string>
#include <vector>

#include "formats/texture.hpp"

// Looping previews are WebP: true colour, small, and played by every browser.
namespace riffle {

/// One frame, from 8-bit RGB. Frames are independent, so they can be encoded in parallel.
std::string encode_animation_frame(const Texture& picture);

/// An endless loop that lasts `seconds`.
std::string join_animation(const std::vector<std::string>& frames, double seconds);

}  // namespace riffle
