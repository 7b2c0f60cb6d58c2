#include "bake/encoding.hpp"

#include <nlohmann/json.hpp>

#include "core/fail.hpp"

namespace riffle {

Encoding::Encoding(const ImageOutput& output, Format format, Range range)
    : name_(output.name),
      border_(output.border),
      format_(format),
      sample_(sample_of(format, output.values == Values::elevation)),
      datum_(output.datum),
      channels_(output.channels.size()) {
  if (!is_integer(sample_)) return;
  const double top = top_code(sample_);
  // The middle code is 0 and the top code the limit, so still water decodes to no flow at all.
  if (output.values == Values::signed_about_zero || output.values == Values::unit_vector)
    zero_code_ = static_cast<int>(top + 1) / 2;
  if (!needs_range(output, format)) range = {0, 1};
  if (output.values == Values::elevation) low_ = range.low;
  const double span = output.values == Values::elevation ? range.high - low_ : range.magnitude();
  step_ = (span > 1e-20 ? span : 1) / (top - zero_code_);
}

bool Encoding::needs_range(const ImageOutput& output, Format format) {
  return is_integer(sample_of(format, false)) && output.values != Values::zero_to_one &&
         output.values != Values::unit_vector;
}

double Encoding::rounding_error() const { return is_integer(sample_) ? step_ / 2 : 0; }

void Encoding::pack(const Plane& plane, int channel, int x, int y, int gutter, Texture& page) const {
  const auto gain = static_cast<float>(1 / step_);
  const auto bias = static_cast<float>(zero_code_ - low_ / step_);
  const auto inside = [&](int at, int size) {
    return border_ == Border::wrap ? wrap(at, size) : std::clamp(at, 0, size - 1);
  };
  for (int row = -gutter; row < plane.height() + gutter; ++row) {
    const float* values = plane.row(plane.height() - 1 - inside(row, plane.height()));
    if (!pack_samples(values, plane.width(), gain, bias, sample_, page.at(x, y + row, channel))) {
      fail_input("{} holds a value that is not finite, or too large for {}; the recipe's sizes are too extreme", name_,
                 name_of(format_));
    }
    for (int step = 1; step <= gutter; ++step) {
      for (const int column : {-step, plane.width() - 1 + step}) {
        std::memcpy(page.at(x + column, y + row, channel), page.at(x + inside(column, plane.width()), y + row, channel),
                    size_of(sample_));
      }
    }
  }
}

void Encoding::describe(Json& entry) const {
  entry["format"] = name_of(format_);
  entry["sample"] = name_of(sample_);
  const double top = is_integer(sample_) ? top_code(sample_) : 1;
  for (std::size_t channel = 0; channel < channels_; ++channel) {
    const double scale = step_ * top;
    entry["scale"].push_back(scale);
    // Formed as a reader forms stored × scale, so that the two cancel exactly at the zero code.
    entry["offset"].push_back(datum_ + low_ - zero_code_ / top * scale);
  }
  if (zero_code_ != 0) entry["zero_code"] = zero_code_;
}

}  // namespace riffle
