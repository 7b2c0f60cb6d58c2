#include "bake/page_layout.hpp"

#include "core/fail.hpp"
#include "core/machine.hpp"

namespace riffle {
namespace {

constexpr int largest_page = 16384;  // texels a side, the most that desktop GPUs take

/// The grid for `layout.cells` with the fewest empty slots among those that are near square.
void choose_grid(PageLayout& layout, int most_columns, int most_rows) {
  const int pages = divide_up(layout.cells, most_columns * most_rows);
  const int cells = divide_up(layout.cells, pages);
  double least = 1e30;
  PageLayout trial = layout;
  for (trial.columns = std::min(cells, most_columns); trial.columns >= 1; --trial.columns) {
    trial.rows = divide_up(cells, trial.columns);
    if (trial.rows > most_rows) break;
    const double aspect = static_cast<double>(trial.page_width()) / trial.page_height();
    const double cost = trial.cells_per_page() * (1 + 0.05 * std::max(aspect, 1 / aspect));
    if (cost < least) std::tie(least, layout) = std::pair(cost, trial);
  }
}

}  // namespace

int PageLayout::last_safe_mip() const {
  const auto is_safe = [&](int texel) {
    return (width + 2 * gutter) % texel == 0 && (height + 2 * gutter) % texel == 0 && 2 * gutter >= texel;
  };
  int mip = 0;
  while (is_safe(2 << mip)) ++mip;
  return mip;
}

PageLayout lay_out(const ImageOutput& output, const CommonSettings& common) {
  const Export own = common.exports.of(output.name);
  PageLayout layout{output.loop ? own.layout.value_or(common.layout) : Layout::sequence, output.width, output.height,
                    output.frames() * output.layers};
  if (own.resolution) {
    const double scale = static_cast<double>(*own.resolution) / std::max(output.width, output.height);
    layout.width = std::max(1, static_cast<int>(std::lround(output.width * scale)));
    layout.height = std::max(1, static_cast<int>(std::lround(output.height * scale)));
  }
  if (layout.layout == Layout::sequence) {
    layout.rows = output.layers;
  } else {
    layout.gutter = layout.layout == Layout::atlas ? common.gutter : 0;
    const int most_columns = largest_page / layout.page_width();
    const int most_rows = largest_page / layout.page_height();
    if (most_columns == 0 || most_rows == 0) {
      fail_key(
          "layout",
          "one frame of {} takes {} × {} texels, and a page holds {} a side; use a sequence, or a lower resolution",
          output.name, layout.page_width(), layout.page_height(), largest_page);
    }
    choose_grid(layout, most_columns, most_rows);
  }
  // A page is held as samples and again as its file.
  require_memory(8.0 * layout.page_width() * layout.page_height() * static_cast<double>(output.channels.size()),
                 fmt::format("a {} × {} page of {}", layout.page_width(), layout.page_height(), output.name),
                 "use a sequence, or a lower resolution");
  return layout;
}

Format format_of(const ImageOutput& output, const CommonSettings& common) {
  if (const Export own = common.exports.of(output.name); own.format) return *own.format;
  const Format format = common.format.value_or(output.format.value_or(Format::exr));
  return output.values == Values::elevation && sample_of(format, true) == Sample::uint8 ? Format::png16 : format;
}

std::vector<std::string> file_names(const ImageOutput& output, const PageLayout& layout, Format format) {
  if (!output.loop || (layout.layout != Layout::sequence && layout.pages() == 1))
    return {fmt::format("{}{}", output.name, extension(format))};
  std::vector<std::string> files(layout.pages());
  for (int page = 0; page < layout.pages(); ++page) {
    files[page] = layout.layout == Layout::sequence ? fmt::format("{}_{:04}{}", output.name, page, extension(format))
                                                    : fmt::format("{}_page{}{}", output.name, page, extension(format));
  }
  return files;
}

}  // namespace riffle
