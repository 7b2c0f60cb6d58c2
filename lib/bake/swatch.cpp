#include "bake/swatch.hpp"

#include "core/parallel.hpp"

namespace riffle {

Range finite_range(const Image& values) {
  Range range;
  for (const Plane& plane : values) {
    for (int y = 0; y < plane.height(); ++y) {
      for (const float value : std::span(plane.row(y), plane.width())) {
        if (std::isfinite(value)) range = range.with({value, value});
      }
    }
  }
  return range;
}

Image false_colour(const Image& values, Range range) {
  // A vector's zero is the middle grey.
  if (values.size() > 1 && range.low < 0) range = {-range.magnitude(), range.magnitude()};
  Image swatch = make_image(values[0].width(), values[0].height(), 3);
  for_each_cell(swatch[0].width(), swatch[0].height(), [&](int x, int y) {
    const bool is_finite = std::ranges::all_of(values, [&](const Plane& plane) { return std::isfinite(plane(x, y)); });
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const std::size_t source = values.size() == 1 ? 0 : channel;
      const float value = source < values.size() ? values[source](x, y) : 0;
      swatch[channel](x, y) = is_finite ? saturate((value - range.low) / std::max(range.high - range.low, 1e-30F))
                                        : static_cast<float>(channel != 1);
    }
  });
  return swatch;
}

Image swatch_of(const Texture& picture) {
  Image swatch = make_image(picture.width(), picture.height(), 3);
  for (int y = 0; y < picture.height(); ++y) {
    for (int channel = 0; channel < 3; ++channel) {
      unpack_samples(picture.at(0, y, picture.channels() < 3 ? 0 : channel), picture.width(),
                     static_cast<float>(1 / top_code(picture.sample())), 0, picture.sample(),
                     swatch[channel].row(picture.height() - 1 - y));
    }
  }
  return swatch;
}

Image fitted(const Image& swatch, int width, int height) {
  const double scale = std::min(1.0 * width / swatch[0].width(), 1.0 * height / swatch[0].height());
  const auto scaled = [&](int side) { return std::max(1, static_cast<int>(std::lround(side * scale))); };
  Image result;
  for (const Plane& plane : swatch)
    result.push_back(resize(plane, scaled(plane.width()), scaled(plane.height()), Border::clamp));
  return result;
}

void paste(const Image& swatch, int left, int top, Texture& page) {
  const int height = swatch[0].height();
  for (int y = 0; y < height; ++y) {
    for (int channel = 0; channel < 3; ++channel) {
      pack_samples(swatch[channel].row(height - 1 - y), swatch[0].width(), 255, 0, Sample::uint8,
                   page.at(left, top + y, channel));
    }
  }
}

}  // namespace riffle
