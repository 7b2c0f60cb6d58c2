#include "bake/encoding.hpp"

#include <nlohmann/json.hpp>

#include "core/fail.hpp"

namespace riffle {
namespace {

double top_of(Sample sample) { return is_integer(sample) ? top_code(sample) : 1; }

}  // namespace

Encoding::Encoding(const ImageOutput& output, const CommonSettings& common, Range range)
    : output_(output), conversion_(output, common), codec_(codec_of(output, common)) {
  choose_codes(range);
  const Export own = export_of(output, common);
  const bool is_too_coarse = output.values == Values::elevation && is_integer(codec_.sample) &&
                             codes_[0].step / conversion_.channels()[0].factor > 2e-3;
  if (is_too_coarse && !(is_container(codec_.format) ? own.storage.has_value() : own.format.has_value())) {
    codec_ = codec_of(output, common, true);
    choose_codes(range);
  }
}

bool Encoding::needs_range(const ImageOutput& output, const CommonSettings& common) {
  return (is_integer(codec_of(output, common).sample) || Conversion(output, common).is_centred()) &&
         output.values != Values::zero_to_one && output.values != Values::unit_vector;
}

void Encoding::choose_codes(Range range) {
  Code code;
  const double top = top_of(codec_.sample);
  const Values values = output_.values;
  // The middle code is 0 and the top code the limit, so still water decodes to no flow at all.
  if (values == Values::signed_about_zero || values == Values::unit_vector)
    code.zero = is_integer(codec_.sample) ? (top + 1) / 2 : conversion_.is_centred() ? 0.5 : 0;
  if (values == Values::zero_to_one || values == Values::unit_vector) range = {0, 1};
  const double units = std::abs(conversion_.channels()[0].factor);
  const double measured = values == Values::elevation ? range.high - range.low : range.magnitude();
  const double span = units * (measured > 1e-20 ? measured : 1);
  if (is_integer(codec_.sample) || conversion_.is_centred()) {
    code.step = span / (top - code.zero);
    if (values == Values::elevation) code.low = units * range.low;
  }
  codes_.assign(conversion_.channels().size(), code);
  if (conversion_.is_direction()) {
    const Code direction{1 / (top - code.zero), 0, code.zero};
    codes_ = {direction, direction, {1 / top}, {span * std::numbers::sqrt2 / top}};
  }
}

MipRule Encoding::mip_rule() const {
  return {static_cast<float>(codes_[0].zero),
          output_.values == Values::unit_vector ? static_cast<float>(1 / codes_[0].step) : 0, output_.unit == "sRGB"};
}

Texture Encoding::blank_page(const PageLayout& layout) const {
  Texture page(layout.page_width(), layout.page_height(), codec_.channels, codec_.sample);
  if (codec_.channels == 4 && codes_.size() < 4) {
    Plane opaque(page.width(), 1);
    opaque.fill(static_cast<float>(top_of(codec_.sample)));
    for (int y = 0; y < page.height(); ++y)
      pack_samples(opaque.row(0), page.width(), 1, 0, codec_.sample, page.at(0, y, 3));
  }
  return page;
}

void Encoding::pack(const Image& image, const PageLayout& layout, Tile tile, int cell, Texture& page) const {
  const auto inside = [&](int at, int size) {
    return output_.border == Border::wrap ? wrap(at, size) : std::clamp(at, 0, size - 1);
  };
  const PageLayout::Place place = layout.place(cell);
  const PageLayout::Window window = layout.window(tile);
  const std::size_t size = size_of(codec_.sample);
  for (int channel = 0; channel < std::ssize(codes_); ++channel) {
    const auto& [name, plane, factor] = conversion_.channels()[channel];
    const Code& code = codes_[channel];
    const auto gain = static_cast<float>(factor / code.step);
    const auto bias = static_cast<float>(code.zero - code.low / code.step);
    for (int y = -layout.gutter; y < layout.cell_height() + layout.gutter; ++y) {
      const float* values = image[plane].row(inside(window.south + y, layout.height));
      const auto sample_at = [&](int x) { return page.at(place.x + x - window.west, layout.row(place, y), channel); };
      if (!pack_samples(values + window.first, window.end - window.first, gain, bias, codec_.sample,
                        sample_at(window.first))) {
        const bool is_finite =
            std::all_of(values + window.first, values + window.end, [](float value) { return std::isfinite(value); });
        fail_input("{} holds a value that is {}; the recipe's sizes are too extreme", output_.name,
                   is_finite ? fmt::format("too large for {}", name_of(codec_.format)) : "not finite");
      }
      for (int x = window.west - layout.gutter; x < window.first; ++x)
        std::memcpy(sample_at(x), sample_at(inside(x, layout.width)), size);
      for (int x = window.end; x < window.west + layout.cell_width() + layout.gutter; ++x)
        std::memcpy(sample_at(x), sample_at(inside(x, layout.width)), size);
    }
  }
}

std::pair<float, float> Encoding::decoder(std::size_t channel) const {
  const auto [step, low, zero] = codes_[channel];
  const double factor = conversion_.channels()[channel].factor;
  return {step / factor, (low - zero * step) / factor};
}

double Encoding::error(const Image& image, const PageLayout& layout, Tile tile, int cell, const Texture& page) const {
  const PageLayout::Place place = layout.place(cell);
  const PageLayout::Window window = layout.window(tile);
  const int count = window.end - window.first;
  Plane decoded(conversion_.is_direction() ? count : 1, 4);
  float most = 0;
  for (int y = window.south; y < std::min(window.south + layout.cell_height(), layout.height); ++y) {
    const auto values = [&](std::size_t channel) {
      return image[conversion_.channels()[channel].plane].row(y) + window.first;
    };
    for (int channel = 0; channel < std::ssize(codes_); ++channel) {
      const char* samples = page.at(place.x + window.first - window.west, layout.row(place, y - window.south), channel);
      const auto [gain, bias] = decoder(channel);
      if (conversion_.is_direction()) {
        unpack_samples(samples, count, gain, bias, codec_.sample, decoded.row(channel));
      } else {
        most = std::max(most, largest_error(samples, count, gain, bias, codec_.sample, values(channel)));
      }
    }
    for (int x = 0; conversion_.is_direction() && x < count; ++x) {
      for (const int axis : {0, 1})
        most = std::max(most, std::abs(decoded(x, axis) * decoded(x, 3) - values(axis)[x] * values(3)[x]));
    }
  }
  return most * std::abs(conversion_.channels()[0].factor);
}

void Encoding::describe(Json& entry) const {
  conversion_.describe(entry);
  entry["format"] = name_of(codec_.format);
  entry["sample"] = name_of(codec_.sample);
  if (codec_.is_blocks) entry["blocks"] = codec_.channels == 1 ? "bc4" : "bc5";
  const double top = top_of(codec_.sample);
  for (const auto& [step, low, zero] : codes_) {
    const double scale = step * top;
    entry["scale"].push_back(scale);
    // Formed as a reader forms stored × scale, so that the two cancel exactly at the zero code.
    entry["offset"].push_back(output_.datum * conversion_.channels()[0].factor + low - zero / top * scale);
  }
  if (codes_[0].zero >= 1) entry["zero_code"] = static_cast<int>(codes_[0].zero);
}

}  // namespace riffle
