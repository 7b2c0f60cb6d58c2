#pragma once

#include <filesystem>

#include "formats/texture.hpp"
#include "recipe/json.hpp"

namespace riffle {

/// Where a library's thumbnails lie on its sheets. A large library gets smaller ones, and more sheets.
struct SheetLayout {
  explicit SheetLayout(int tiles);

  struct Place {
    int page;
    int x;  // of the thumbnail's top left pixel
    int y;
  };

  [[nodiscard]] static int tiles_per_page() { return 96; }
  [[nodiscard]] int pages() const { return divide_up(tiles, tiles_per_page()); }
  [[nodiscard]] int tiles_on(int page) const { return std::min(tiles_per_page(), tiles - page * tiles_per_page()); }
  [[nodiscard]] int page_width() const { return gap + columns * (width + gap); }
  [[nodiscard]] int page_height(int page) const {
    return gap + divide_up(tiles_on(page), columns) * (height + caption);
  }
  [[nodiscard]] Place place(int tile) const;
  [[nodiscard]] std::string file(int page) const;

  int tiles;
  int scale;  // pixels to a dot of the lettering
  int columns;
  int width = 160 * scale;
  int height = 90 * scale;
  int gap = 4 * scale;
  int caption = 18 * scale;
};

class ContactSheet {
 public:
  ContactSheet(const SheetLayout& layout, int page);

  /// `picture` is a swatch, and may be empty. Tiles may be drawn in parallel.
  void draw(int tile, const std::string& name, const Image& picture, bool has_failed);
  [[nodiscard]] std::string png() const;

 private:
  using Colour = std::array<unsigned char, 3>;

  void letter(std::string text, int left, int top, Colour colour);

  const SheetLayout& layout_;
  Texture pixels_;
};

/// A swatch of a bake: its preview, or else its first map. Empty where it has neither.
Image likeness_of(const std::filesystem::path& folder, const Json& manifest);

}  // namespace riffle
