#pragma once

#include "bake/output.hpp"

namespace riffle {

/// Where the cells of an output lie in its files. A cell is one layer of one frame; they are counted frame by frame,
/// and fill each page row by row from the top left. Every layout is a case of this one.
struct PageLayout {
  Layout layout = Layout::sequence;
  int width = 0;  // of a cell, without its gutter
  int height = 0;
  int cells = 1;
  int columns = 1;
  int rows = 1;
  int gutter = 0;

  struct Place {
    int page;
    int x;  // of the cell's top left texel
    int y;
  };

  [[nodiscard]] int cells_per_page() const { return columns * rows; }
  [[nodiscard]] int pages() const { return divide_up(cells, cells_per_page()); }
  [[nodiscard]] int page_width() const { return columns * (width + 2 * gutter); }
  [[nodiscard]] int page_height() const { return rows * (height + 2 * gutter); }
  [[nodiscard]] Place place(int cell) const {
    const int slot = cell % cells_per_page();
    return {cell / cells_per_page(), slot % columns * (width + 2 * gutter) + gutter,
            slot / columns * (height + 2 * gutter) + gutter};
  }
  /// The last mip level at which bilinear filtering reads nothing of a neighbouring cell.
  [[nodiscard]] int last_safe_mip() const;
};

PageLayout lay_out(const ImageOutput& output, const CommonSettings& common);

/// The format that the recipe asks for; the writer may widen it to keep an elevation's millimetres.
Format format_of(const ImageOutput& output, const CommonSettings& common);

std::vector<std::string> file_names(const ImageOutput& output, const PageLayout& layout, Format format);

}  // namespace riffle
