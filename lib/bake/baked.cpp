#include "bake/baked.hpp"

#include <nlohmann/json.hpp>

#include "core/fail.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"

namespace riffle {
namespace {

int count_of(const Json& number, const char* key, int least, int most) {
  const double value = number;
  if (value < least || value > most) fail_input("the manifest's {} of {} is outside {} to {}", key, value, least, most);
  return static_cast<int>(value);
}

int count_in(const Json& object, const char* key, int absent, int least, int most) {
  return count_of(object.value(key, Json(absent)), key, least, most);
}

}  // namespace

BakedImage::BakedImage(std::filesystem::path folder, const Json& entry)
    : folder_(std::move(folder)),
      files_(entry.at("files")),
      sample_(entry.at("sample")),
      layers_(count_in(entry, "layers", 1, 1, 10'000)) {
  read_layout(entry);
  read_sources(entry);
}

void BakedImage::read_layout(const Json& entry) {
  const Json layout = entry.value("layout", Json::object());
  const int longest = entry.contains("tiling") ? 1 << 20 : 32768;
  layout_.width = count_in(entry, "width", 0, 1, longest);
  layout_.height = count_in(entry, "height", 0, 1, longest);
  layout_.cells = layers_ * count_in(entry.value("timing", Json::object()), "frames", 1, 1, 100'000);
  layout_.columns = count_in(layout, "columns", 1, 1, 16384);
  layout_.rows = count_in(layout, "rows", 1, 1, 16384);
  layout_.gutter = count_in(layout, "gutter", 0, 0, 64);
  layout_.is_sliced = layout.contains("slices");
  const std::string down = entry.value("axes", Json::object()).value("down", "south");
  layout_.is_bottom_up = down == "north" || down == "up";
  if (entry.contains("tiling")) {
    const Json& tiling = entry["tiling"];
    for (const int axis : {0, 1}) layout_.tile_size[axis] = count_of(tiling.at("size").at(axis), "tile size", 1, 16384);
    layout_.gutter = count_in(tiling, "border", 0, 0, 64);
    absent_ = tiling.value("absent", "");
    tiles_.clear();
    for (const Json& tile : tiling.at("tiles")) {
      tiles_.push_back({count_of(tile.at(0), "tile column", 0, (layout_.width - 1) / layout_.cell_width()),
                        count_of(tile.at(1), "tile row", 0, (layout_.height - 1) / layout_.cell_height())});
    }
  }
  if (tiles_.empty() || layout_.pages() * tiles_.size() != files_.size())
    fail_input("the manifest's files, frames and tiles do not agree in number");
}

void BakedImage::read_sources(const Json& entry) {
  const std::vector<double> scale = entry.at("scale");
  const std::vector<double> offset = entry.at("offset");
  stored_channels_ = entry.at("channels").size();
  if (stored_channels_ == 0 || stored_channels_ > 4 || scale.size() != stored_channels_ ||
      offset.size() != stored_channels_) {
    fail_input("the manifest's channels, scale and offset do not agree in number");
  }
  const auto source = [&](const Json& number, double factor) {
    const int channel = count_of(number, "channel", 0, static_cast<int>(stored_channels_) - 1);
    return Source{channel, scale[channel] * factor, offset[channel] * factor};
  };
  const bool is_converted = entry.contains("generic");
  const Json& generic = is_converted ? entry["generic"] : entry;
  channels_ = generic.at("channels");
  unit_ = generic.value("unit", "1");
  for (std::size_t index = 0; index < generic.at(is_converted ? "from" : "channels").size(); ++index) {
    sources_.push_back(is_converted ? source(generic["from"].at(index), generic.at("factor").at(index))
                                    : source(index, 1));
  }
  const bool lacks_up = sources_.size() == 2 && channels_.size() == 3;
  if (sources_.empty() || sources_.size() > 4 || (sources_.size() != channels_.size() && !lacks_up))
    fail_input("the manifest's generic channels do not agree in number with where they are from");
  if (generic.contains("times")) multiplier_ = source(generic["times"], 1);
  const bool is_centred = !entry.contains("zero_code") && offset[0] != 0 && offset[0] == -scale[0] / 2;
  if (entry.contains("blocks") || multiplier_ || is_centred) {
    // The manifest rounds it to three digits.
    measured_error_ =
        1.01 * entry.value("quantisation_error", 0.0) * std::abs(sources_[0].scale / scale[sources_[0].channel]);
  }
}

void BakedImage::load(int page) {
  page_index_ = -1;
  pages_.resize(tiles_.size());
  const auto read = [&](int tile) {
    const std::filesystem::path path = folder_ / files_[page * tiles_.size() + tile];
    if (!std::filesystem::is_regular_file(path)) fail_input("{} is missing", path.string());
    const Texture& file = pages_[tile] = read_image(path);
    if (file.width() != layout_.page_width() || file.height() != layout_.page_height() ||
        file.channels() < static_cast<int>(stored_channels_) || name_of(file.sample()) != sample_) {
      fail_input("{} is {} × {} with {} {} channels, which is not what the manifest says", path.string(), file.width(),
                 file.height(), file.channels(), name_of(file.sample()));
    }
  };
  read(0);
  if (layout_.is_tiled()) {
    require_memory(4.0 * static_cast<double>(channels_.size() + 2) * layout_.width * layout_.height +
                       static_cast<double>(pages_[0].bytes().size() * tiles_.size()),
                   fmt::format("a map of {} × {} texels", layout_.width, layout_.height), "bake a smaller region");
    parallel_for(files_per_page() - 1, [&](int tile) { read(tile + 1); });
  }
  page_index_ = page;
}

Plane BakedImage::unpack(const Source& source, int index, double datum) const {
  const PageLayout::Place place = layout_.place(index);
  const Sample sample = pages_[0].sample();
  const auto gain = static_cast<float>(source.scale / (is_integer(sample) ? top_code(sample) : 1));
  const auto bias = static_cast<float>(source.offset - datum);
  Plane plane(layout_.width, layout_.height);
  // Borders are read too: next to an absent tile they are all that there is.
  for (std::size_t tile = 0; tile < tiles_.size(); ++tile) {
    const auto [west, south, first, end] = layout_.window(tiles_[tile]);
    for (int y = std::max(south - layout_.gutter, 0);
         y < std::min(south + layout_.cell_height() + layout_.gutter, layout_.height); ++y) {
      unpack_samples(pages_[tile].at(place.x + first - west, layout_.row(place, y - south), source.channel),
                     end - first, gain, bias, sample, plane.row(y) + first);
    }
  }
  return plane;
}

void BakedImage::fill_absent(Image& image) const {
  Plane known(layout_.width, layout_.height);
  for (const Tile tile : tiles_) {
    const auto [west, south, first, end] = layout_.window(tile);
    for (int y = std::max(south - layout_.gutter, 0);
         y < std::min(south + layout_.cell_height() + layout_.gutter, layout_.height); ++y)
      std::fill(known.row(y) + first, known.row(y) + end, 1.0F);
  }
  if (absent_ == "nearest") return extend(image, known);
  for_each_cell(layout_.width, layout_.height, [&](int x, int y) {
    if (known(x, y) == 0) image.back()(x, y) = 1;
  });
}

Image BakedImage::cell(int index, double datum) {
  if (index < 0 || index >= layout_.cells) fail_input("the output has {} cells, and no cell {}", layout_.cells, index);
  if (const int page = layout_.place(index).page; page != page_index_) load(page);
  Image image;
  for (const Source& source : sources_) image.push_back(unpack(source, index, datum));
  if (multiplier_) {
    const Plane times = unpack(*multiplier_, index, 0);
    for (Plane& plane : image)
      for_each_cell(layout_.width, layout_.height, [&](int x, int y) { plane(x, y) *= times(x, y); });
  }
  if (image.size() < channels_.size()) {
    image.push_back(generate(layout_.width, layout_.height, [&](int x, int y) {
      return std::sqrt(std::max(1 - square(image[0](x, y)) - square(image[1](x, y)), 0.0F));
    }));
  }
  if (!absent_.empty()) fill_absent(image);
  return image;
}

float BakedImage::rounding_error(float value) const {
  if (measured_error_) return *measured_error_;
  for (const Sample sample : {Sample::uint8, Sample::uint16}) {
    if (sample_ == name_of(sample)) return static_cast<float>(0.51 * std::abs(sources_[0].scale) / top_code(sample));
  }
  const auto scale = static_cast<float>(std::abs(sources_[0].scale));
  // The smallest halves are evenly spaced.
  if (sample_ == name_of(Sample::half)) return std::max(std::abs(value), 0x1p-14F * scale) * 0x1p-11F;
  // A change of unit rounds twice more.
  return std::abs(value) * (scale == 1 ? 0x1p-23F : 0x1p-22F);
}

}  // namespace riffle
