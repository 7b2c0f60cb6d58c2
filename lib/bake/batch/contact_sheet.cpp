#include "bake/batch/contact_sheet.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "bake/baked.hpp"
#include "bake/swatch.hpp"
#include "preview/lettering.hpp"

namespace riffle {

SheetLayout::SheetLayout(int tiles)
    : tiles(tiles),
      scale(tiles <= 96 ? 2 : 1),
      columns(tiles <= 4    ? tiles
              : tiles <= 12 ? 3
                            : 12 / scale) {}

SheetLayout::Place SheetLayout::place(int tile) const {
  const int slot = tile % tiles_per_page();
  return {tile / tiles_per_page(), gap + slot % columns * (width + gap), gap + slot / columns * (height + caption)};
}

std::string SheetLayout::file(int page) const {
  return page == 0 ? "contact_sheet.png" : fmt::format("contact_sheet_{}.png", page + 1);
}

ContactSheet::ContactSheet(const SheetLayout& layout, int page)
    : layout_(layout), pixels_(layout.page_width(), layout.page_height(page), 3, Sample::uint8) {
  preview::fill_box(pixels_, 0, 0, pixels_.width(), pixels_.height(), {22, 25, 29});
}

void ContactSheet::letter(std::string text, int left, int top, Colour colour) {
  // The font has only ASCII.
  std::erase_if(text, [](unsigned char byte) { return (byte & 0xc0) == 0x80; });
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte < ' ' || byte > '~'; }, '?');
  // Names differ at their ends.
  while (preview::lettered_width(text, layout_.scale) > layout_.width) text.replace((text.size() - 3) / 2, 3, "..");
  preview::letter(pixels_, std::move(text), left, top, layout_.scale, colour);
}

void ContactSheet::draw(int tile, const std::string& name, const Image& picture, bool has_failed) {
  const auto [page, left, top] = layout_.place(tile);
  preview::fill_box(pixels_, left, top, layout_.width, layout_.height,
                    has_failed ? Colour{84, 26, 26} : Colour{34, 38, 44});
  if (has_failed) letter("failed", left + 2 * layout_.gap, top + 2 * layout_.gap, {255, 200, 195});
  if (!picture.empty()) {
    const Image small = fitted(picture, layout_.width, layout_.height);
    paste(small, left + (layout_.width - small[0].width()) / 2, top + (layout_.height - small[0].height()) / 2,
          pixels_);
  }
  letter(name, left, top + layout_.height + 3 * layout_.scale, {214, 219, 224});
}

std::string ContactSheet::png() const { return encode_png(pixels_); }

Image likeness_of(const std::filesystem::path& folder, const Json& manifest) {
  const Json& outputs = manifest.at("outputs");
  if (outputs.contains("preview")) return swatch_of(read_png(folder / "preview.png"));
  for (const Json& entry : outputs) {
    if (!entry.contains("channels")) continue;
    BakedImage baked(folder, entry);
    const Image values = baked.cell(baked.frames() / 3 * baked.layers());
    return false_colour(values, finite_range(values));
  }
  return {};
}

}  // namespace riffle
