#pragma once

#include "bake/conversion.hpp"

namespace riffle {

/// Tiles count east and north from a map's south-west corner. A map that is not cut is its one tile.
using Tile = std::array<int, 2>;

/// Texels of its neighbours around each tile. They keep BC blocks and four mip levels the same on both sides of an
/// edge, and leave a tile a whole number of patches.
inline constexpr int tile_border = 8;

/// Of the atlases that are made for a material.
inline constexpr int copy_gutter = 4;

/// Where the cells of an output lie in its files. A cell is one layer of one frame; they are counted frame by frame,
/// and fill each page row by row from the top left. Every layout is a case of this one, and each tile of a cut map has
/// pages of its own.
struct PageLayout {
  Layout layout = Layout::sequence;
  int width = 0;  // of a whole frame
  int height = 0;
  int cells = 1;
  int columns = 1;
  int rows = 1;
  int gutter = 0;
  std::array<int, 2> tile_size = {};  // without the border, which is the gutter; 0 where maps are whole
  bool is_sliced = false;             // the rows are the slices of a texture array
  bool is_bottom_up = false;          // each page or slice is stored upside down

  struct Place {
    int page;
    int x;  // of the cell's first texel in the file
    int y;
  };

  /// What a tile takes from a frame: its corner, and those columns of it and its gutter that lie in the frame.
  struct Window {
    int west;
    int south;
    int first;
    int end;
  };

  [[nodiscard]] bool is_tiled() const { return tile_size[0] > 0; }
  [[nodiscard]] int cell_width() const { return is_tiled() ? tile_size[0] : width; }
  [[nodiscard]] int cell_height() const { return is_tiled() ? tile_size[1] : height; }
  [[nodiscard]] int cells_per_page() const { return columns * rows; }
  [[nodiscard]] int pages() const { return divide_up(cells, cells_per_page()); }
  [[nodiscard]] int page_width() const { return columns * (cell_width() + 2 * gutter); }
  [[nodiscard]] int page_height() const { return rows * (cell_height() + 2 * gutter); }
  [[nodiscard]] int slices() const { return is_sliced ? rows : 1; }
  [[nodiscard]] Place place(int cell) const {
    const int slot = cell % cells_per_page();
    const int line = is_bottom_up && !is_sliced ? rows - 1 - slot / columns : slot / columns;
    return {cell / cells_per_page(), slot % columns * (cell_width() + 2 * gutter) + gutter,
            line * (cell_height() + 2 * gutter) + gutter};
  }
  /// The page's row that is `north` texels from a cell's south edge.
  [[nodiscard]] int row(Place at, int north) const { return at.y + (is_bottom_up ? north : cell_height() - 1 - north); }
  [[nodiscard]] Window window(Tile tile) const {
    const int west = tile[0] * cell_width();
    return {west, tile[1] * cell_height(), std::max(west - gutter, 0), std::min(west + cell_width() + gutter, width)};
  }
  /// The last mip level at which bilinear filtering reads nothing of a neighbouring cell, and tiles still agree.
  [[nodiscard]] int last_safe_mip() const;
  /// Every tile, or those with a texel where `water`, which covers the same ground, is above 0.
  [[nodiscard]] std::vector<Tile> tiles(const Plane* water = nullptr) const;
  /// Adds the manifest's `width`, `height`, `axes`, `layout` and `tiling`.
  void describe(const ImageOutput& output, const std::vector<Tile>& kept, Json& entry) const;
};

/// Refuses a layout that the target cannot load.
PageLayout lay_out(const ImageOutput& output, const CommonSettings& common);

/// Page by page, and within a page tile by tile.
std::vector<std::string> file_names(const ImageOutput& output, const PageLayout& layout, const std::vector<Tile>& tiles,
                                    Format format);

/// What a tile adds to a file's name.
std::string tile_suffix(Tile tile);

}  // namespace riffle
