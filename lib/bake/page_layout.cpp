#include "bake/page_layout.hpp"

#include <nlohmann/json.hpp>

#include "bake/target.hpp"
#include "core/fail.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"

namespace riffle {
namespace {

constexpr int usual_tile = 1024;   // texels a side
constexpr int most_slices = 2048;  // in a texture array, in Direct3D 11 and on desktop Vulkan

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

void cut_into_tiles(PageLayout& layout, const CommonSettings& common, int largest_page) {
  if (common.tile_size > largest_page) {
    fail_key("tile_size", "{} is more than the {} texels a side that {} loads; lower it", *common.tile_size,
             largest_page, name_of(common.target));
  }
  if (std::max(layout.width, layout.height) <= common.tile_size.value_or(largest_page)) return;
  const int side = common.tile_size.value_or(usual_tile) - 2 * tile_border;
  layout.tile_size = {std::min(side, round_up(layout.width, 16)), std::min(side, round_up(layout.height, 16))};
  layout.gutter = tile_border;
}

}  // namespace

int PageLayout::last_safe_mip() const {
  const auto is_safe = [&](int texel) {
    return (cell_width() + 2 * gutter) % texel == 0 && (cell_height() + 2 * gutter) % texel == 0 && 2 * gutter >= texel;
  };
  int mip = 0;
  while (is_safe(2 << mip)) ++mip;
  return mip;
}

std::vector<Tile> PageLayout::tiles(const Plane* water) const {
  const int across = divide_up(width, cell_width());
  const auto is_kept = [&](Tile tile) {
    if (water == nullptr) return true;
    // The output may have been resampled, so its texels are scaled to the water's, outwards.
    const auto span = [](std::int64_t index, std::int64_t side, std::int64_t own, std::int64_t other) {
      return std::pair<int, int>(index * side * other / own,
                                 std::min(((index + 1) * side * other + own - 1) / own, other));
    };
    const auto [west, east] = span(tile[0], cell_width(), width, water->width());
    const auto [south, north] = span(tile[1], cell_height(), height, water->height());
    for (int y = south; y < north; ++y) {
      if (std::any_of(water->row(y) + west, water->row(y) + east, [](float value) { return value > 0; })) return true;
    }
    return false;
  };
  const Grid<bool> kept = generate(across, divide_up(height, cell_height()), [&](int x, int y) {
    return is_kept({x, y});
  });
  std::vector<Tile> tiles;
  for (int y = 0; y < kept.height(); ++y) {
    for (int x = 0; x < across; ++x) {
      if (kept(x, y)) tiles.push_back({x, y});
    }
  }
  if (tiles.empty()) tiles.emplace_back();
  return tiles;
}

void PageLayout::describe(const ImageOutput& output, const std::vector<Tile>& kept, Json& entry) const {
  entry["width"] = width;
  entry["height"] = height;
  entry["axes"] = output.extent ? Json{{"right", "east"}, {"down", is_bottom_up ? "north" : "south"}}
                                : Json{{"right", "right"}, {"down", is_bottom_up ? "up" : "down"}};
  if (output.extent) entry["extent"] = *output.extent;
  entry["tiles"] = output.border == Border::wrap;
  if (is_tiled()) {
    entry["tiling"] = {{"size", tile_size}, {"border", gutter}, {"last_safe_mip", last_safe_mip()}, {"tiles", kept}};
    if (output.values == Values::elevation) entry["tiling"]["absent"] = "nearest";
    if (output.values == Values::unit_vector) entry["tiling"]["absent"] = "flat";
  }
  if (!output.loop) return;
  entry["timing"] = {{"seconds", output.loop->seconds}, {"frames", output.loop->frames}, {"loops", !output.plays_once}};
  entry["layers"] = output.layers;
  Json& pages = entry["layout"] = {{"type", name_of(layout)},
                                   {"columns", columns},
                                   {"rows", rows},
                                   {"gutter", gutter},
                                   {"page_size", {page_width(), page_height()}}};
  if (is_sliced) pages["slices"] = rows;
  if (layout == Layout::atlas) pages["last_safe_mip"] = last_safe_mip();
  for (int cell = 0; layout != Layout::sequence && cell < cells; ++cell) {
    const auto [page, x, y] = place(cell);
    pages["rectangles"].push_back({page, x, y, cell_width(), cell_height()});
  }
}

PageLayout lay_out(const ImageOutput& output, const CommonSettings& common) {
  const Export own = export_of(output, common);
  const TargetRules rules = rules_of(common.target);
  const Codec codec = codec_of(output, common);
  PageLayout layout{output.loop ? own.layout.value_or(common.layout) : Layout::sequence, output.width, output.height,
                    output.frames() * output.layers};
  if (own.resolution) {
    const double scale = static_cast<double>(*own.resolution) / std::max(output.width, output.height);
    layout.width = std::max(1, static_cast<int>(std::lround(output.width * scale)));
    layout.height = std::max(1, static_cast<int>(std::lround(output.height * scale)));
  }
  if (layout.layout == Layout::atlas) layout.gutter = output.copy_of.empty() ? common.gutter : copy_gutter;
  if (output.extent && output.border == Border::clamp) cut_into_tiles(layout, common, rules.largest_page);
  if (codec.is_blocks && !layout.is_tiled()) {
    // Direct3D takes whole blocks only, and no block may hold two frames.
    for (int* side : {&layout.width, &layout.height, &layout.gutter}) *side = round_up(*side, 4);
  }
  layout.is_sliced = layout.layout == Layout::array && is_container(codec.format);
  layout.is_bottom_up = rules.containers_bottom_up && is_container(codec.format);

  if (layout.layout == Layout::sequence) layout.rows = output.layers;
  const int most_columns = rules.largest_page / layout.page_width();
  const int most_rows = rules.largest_page / layout.page_height();
  if ((most_columns == 0 || most_rows == 0) &&
      (layout.layout != Layout::sequence || common.target != Target::generic)) {
    fail_key(layout.layout == Layout::sequence ? "resolution" : "layout",
             "one frame of {} takes {} × {} texels, and a page holds {} a side; use {}, or a lower resolution",
             output.name, layout.page_width(), layout.page_height(), rules.largest_page,
             layout.layout == Layout::sequence ? "an atlas for its layers" : "a sequence");
  }
  if (layout.is_sliced) {
    const int files = divide_up(layout.cells, std::min(most_slices, most_columns * most_rows));
    layout.rows = divide_up(layout.cells, files);
  } else if (layout.layout != Layout::sequence) {
    choose_grid(layout, most_columns, most_rows);
  }
  // A page is held as samples and again as its file, and every tile has one open. Blocks keep their floats too.
  const double open_pages = layout.layout == Layout::sequence ? 1 : static_cast<double>(layout.tiles().size());
  require_memory((codec.is_blocks ? 12.0 : 8.0) * open_pages * layout.page_width() * layout.page_height() *
                     static_cast<double>(output.channels.size()),
                 fmt::format("a {} × {} page of {}", layout.page_width(), layout.page_height(), output.name),
                 "use a sequence, or a lower resolution");
  return layout;
}

std::vector<std::string> file_names(const ImageOutput& output, const PageLayout& layout, const std::vector<Tile>& tiles,
                                    Format format) {
  std::vector<std::string> files;
  for (int page = 0; page < layout.pages(); ++page) {
    const std::string number = output.loop && layout.layout == Layout::sequence ? fmt::format("_{:04}", page)
                               : layout.pages() > 1                             ? fmt::format("_page{}", page)
                                                                                : "";
    for (const Tile tile : tiles)
      files.push_back(
          fmt::format("{}{}{}{}", output.name, layout.is_tiled() ? tile_suffix(tile) : "", number, extension(format)));
  }
  return files;
}

std::string tile_suffix(Tile tile) { return fmt::format("_x{}_y{}", tile[0], tile[1]); }

}  // namespace riffle
