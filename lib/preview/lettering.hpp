#pragma once

#include "formats/texture.hpp"

// Captions on 8-bit RGB pictures. Places are pixels from the top left, and what falls outside is left out.
namespace riffle::preview {

using Ink = std::array<unsigned char, 3>;

void fill_box(Texture& picture, int left, int top, int width, int height, Ink ink);

/// `text` is printable ASCII. A line is 8 dots high, and a dot `scale` pixels.
void letter(Texture& picture, std::string text, int left, int top, int scale, Ink ink);

int lettered_width(std::string text, int scale);

}  // namespace riffle::preview
