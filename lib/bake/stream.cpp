#include "bake/stream.hpp"

#include <nlohmann/json.hpp>

#include "bake/target.hpp"
#include "bake/writer.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"
#include "formats/texture_levels.hpp"

namespace riffle {
namespace {

void normalise(Image& vectors) {
  for_each_cell(vectors[0].width(), vectors[0].height(), [&](int x, int y) {
    const float length =
        std::sqrt(square(vectors[0](x, y)) + square(vectors[1](x, y)) + square(vectors[2](x, y)) + 1e-20F);
    for (Plane& plane : vectors) plane(x, y) /= length;
  });
}

TextureShape shape_of(const PageLayout& layout, const Codec& codec) {
  return {layout.page_width(),
          layout.page_height() / layout.slices(),
          layout.slices(),
          layout.is_sliced,
          {codec.sample, codec.channels, codec.is_blocks}};
}

}  // namespace

Stream::Stream(const ImageOutput& output, const CommonSettings& common, Range range, const Plane* water,
               std::filesystem::path folder)
    : output_(output),
      common_(common),
      layout_(lay_out(output, common)),
      encoding_(output, common, range),
      folder_(std::move(folder)),
      tiles_(layout_.tiles(water)),
      files_(file_names(output, layout_, tiles_, encoding_.codec().format)),
      hashes_(files_.size()) {}

void Stream::add(int frame, Image image) {
  const std::size_t channels = output_.channels.size();
  for (int layer = 0; layer < output_.layers; ++layer) {
    const auto planes = std::make_shared<Image>();
    std::ranges::move(std::span(image).subspan(layer * channels, channels), std::back_inserter(*planes));
    if (planes->front().width() != layout_.width || planes->front().height() != layout_.height) {
      for (Plane& plane : *planes) plane = resize(plane, layout_.width, layout_.height, output_.border);
      if (output_.values == Values::unit_vector) normalise(*planes);
    }
    encoding_.conversion().prepare(*planes);
    const Cell cell{frame * output_.layers + layer, planes};
    parallel_for(static_cast<int>(tiles_.size()), [&](int tile) { add_to_tile(cell, tile); });
  }
}

void Stream::add_to_tile(const Cell& cell, int tile) {
  const int number = layout_.place(cell.first).page;
  const int file = number * static_cast<int>(tiles_.size()) + tile;
  std::unique_lock lock(mutex_);
  Page& page = pages_[file];
  if (page.missing == 0) {
    page.texture = encoding_.blank_page(layout_);
    page.missing = std::min(layout_.cells_per_page(), layout_.cells - number * layout_.cells_per_page());
  }
  if (encoding_.codec().is_blocks) page.unmeasured.push_back(cell);
  lock.unlock();

  encoding_.pack(*cell.second, layout_, tiles_[tile], cell.first, page.texture);
  if (!encoding_.codec().is_blocks) measure(cell, file, page.texture);

  lock.lock();
  if (--page.missing > 0) return;
  auto full = pages_.extract(file);
  lock.unlock();
  write(file, std::move(full.mapped()));
}

void Stream::write(int file, Page page) {
  const Codec& codec = encoding_.codec();
  const std::filesystem::path path = folder_ / files_[file];
  if (is_container(codec.format)) {
    TextureLevels texture{shape_of(layout_, codec), {}, layout_.is_bottom_up};
    const MipRule rule = encoding_.mip_rule();
    texture.add_level(page.texture, static_cast<int>(rule.zero));
    if (common_.mips) {
      for (const Texture& mip : make_mips(page.texture, layout_.slices(), rule))
        texture.add_level(mip, static_cast<int>(rule.zero));
    }
    write_file(path, codec.format == Format::ktx2 ? encode_ktx2(texture) : encode_dds(texture));
    if (codec.is_blocks) page.texture = finest_level(texture);
  } else {
    write_image(path, page.texture);
  }
  for (const Cell& cell : page.unmeasured) measure(cell, file, page.texture);
  hashes_[file] = hash_of(page.texture);
}

void Stream::measure(const Cell& cell, int file, const Texture& texture) {
  const double error = encoding_.error(*cell.second, layout_, tiles_[file % tiles_.size()], cell.first, texture);
  const std::lock_guard lock(mutex_);
  error_ = std::max(error_, error);
}

std::uintmax_t Stream::gpu_bytes() const {
  const Codec& codec = encoding_.codec();
  TextureShape shape = shape_of(layout_, codec);
  if (shape.texel.channels == 3) shape.texel.channels = 4;
  bool has_mips = is_container(codec.format) ? common_.mips : !rules_of(common_.target).imports.empty();
  if (rules_of(common_.target).astc && suits_astc(output_.name, codec.sample)) {
    shape.texel = {Sample::uint8, 2, true};  // ASTC at 4 × 4 takes as much as BC5
    has_mips = astc_keeps_mips(shape.width, shape.height);
  }
  std::uintmax_t bytes = 0;
  for (int level = 0; level < (has_mips ? shape.all_levels() : 1); ++level) bytes += shape.level_bytes(level);
  return bytes * files_.size();
}

Json Stream::entry() const {
  Json entry{{"files", files_}};
  if (!output_.copy_of.empty()) entry["copy_of"] = output_.copy_of;
  encoding_.describe(entry);
  layout_.describe(output_, tiles_, entry);
  if (is_container(encoding_.codec().format))
    entry["mips"] = common_.mips ? shape_of(layout_, encoding_.codec()).all_levels() : 1;
  entry["gpu_bytes"] = gpu_bytes();
  entry["quantisation_error"] = rounded(error_, 3);
  entry.update(file_entry(files_, hashes_));
  return entry;
}

}  // namespace riffle
