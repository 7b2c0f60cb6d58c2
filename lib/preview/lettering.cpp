#include "preview/lettering.hpp"

#include <stb/stb_easy_font.h>

namespace riffle::preview {

void fill_box(Texture& picture, int left, int top, int width, int height, Ink ink) {
  const int first = std::max(left, 0);
  const int count = std::min(left + width, picture.width()) - first;
  for (int y = std::max(top, 0); count > 0 && y < std::min(top + height, picture.height()); ++y) {
    for (int channel = 0; channel < 3; ++channel) std::fill_n(picture.at(first, y, channel), count, ink[channel]);
  }
}

void letter(Texture& picture, std::string text, int left, int top, int scale, Ink ink) {
  struct Corner {
    float x, y, z, colour;
  };
  std::vector<std::array<Corner, 4>> strokes(16 * text.size());
  strokes.resize(stb_easy_font_print(0, 0, text.data(), nullptr, strokes.data(),
                                     static_cast<int>(strokes.size() * sizeof(strokes[0]))));
  const auto pixels = [&](float dots) { return static_cast<int>(dots) * scale; };
  for (const auto& [first, second, opposite, last] : strokes) {
    fill_box(picture, left + pixels(first.x), top + pixels(first.y), pixels(opposite.x - first.x),
             pixels(opposite.y - first.y), ink);
  }
}

int lettered_width(std::string text, int scale) { return stb_easy_font_width(text.data()) * scale; }

}  // namespace riffle::preview
