#include "bake/baked.hpp"

#include <nlohmann/json.hpp>

#include "core/fail.hpp"

namespace riffle {
namespace {

int count_in(const Json& object, const char* key, int absent, int least, int most) {
  const double value = object.value(key, static_cast<double>(absent));
  if (value < least || value > most) fail_input("the manifest's {} of {} is outside {} to {}", key, value, least, most);
  return static_cast<int>(value);
}

}  // namespace

BakedImage::BakedImage(std::filesystem::path folder, const Json& entry)
    : folder_(std::move(folder)),
      files_(entry.at("files")),
      scale_(entry.at("scale").get<std::vector<double>>()),
      offset_(entry.at("offset").get<std::vector<double>>()),
      sample_(entry.at("sample")),
      layers_(count_in(entry, "layers", 1, 1, 10'000)) {
  const Json layout = entry.value("layout", Json::object());
  layout_.width = count_in(entry, "width", 0, 1, 32768);
  layout_.height = count_in(entry, "height", 0, 1, 32768);
  layout_.cells = layers_ * count_in(entry.value("timing", Json::object()), "frames", 1, 1, 100'000);
  layout_.columns = count_in(layout, "columns", 1, 1, 16384);
  layout_.rows = count_in(layout, "rows", 1, 1, 16384);
  layout_.gutter = count_in(layout, "gutter", 0, 0, 64);
  const std::size_t channels = entry.at("channels").size();
  if (layout_.pages() != static_cast<int>(files_.size()) || channels == 0 || scale_.size() != channels ||
      offset_.size() != channels) {
    fail_input("the manifest's files, frames, channels, scale and offset do not agree in number");
  }
}

Image BakedImage::cell(int index, double datum) {
  const auto [page, left, top] = layout_.place(index);
  if (page != page_index_) {
    const std::filesystem::path path = folder_ / files_[page];
    if (!std::filesystem::is_regular_file(path)) fail_input("{} is missing", path.string());
    page_ = read_image(path);
    if (page_.width() != layout_.page_width() || page_.height() != layout_.page_height() ||
        page_.channels() < static_cast<int>(scale_.size()) || name_of(page_.sample()) != sample_) {
      fail_input("{} is {} × {} with {} {} channels, which is not what the manifest says", path.string(), page_.width(),
                 page_.height(), page_.channels(), name_of(page_.sample()));
    }
    page_index_ = page;
  }
  Image image = make_image(layout_.width, layout_.height, scale_.size());
  const double top_sample = is_integer(page_.sample()) ? top_code(page_.sample()) : 1;
  for (std::size_t channel = 0; channel < image.size(); ++channel) {
    for (int y = 0; y < layout_.height; ++y) {
      unpack_samples(page_.at(left, top + y, static_cast<int>(channel)), layout_.width,
                     static_cast<float>(scale_[channel] / top_sample), static_cast<float>(offset_[channel] - datum),
                     page_.sample(), image[channel].row(layout_.height - 1 - y));
    }
  }
  return image;
}

float BakedImage::rounding_error(float value) const {
  if (is_integer(page_.sample())) return static_cast<float>(0.51 * scale_.front() / top_code(page_.sample()));
  return std::abs(value) * (page_.sample() == Sample::half ? 0x1p-11F : 0x1p-23F);
}

}  // namespace riffle
