#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/grid.hpp"

namespace riffle {

enum class Sample : std::uint8_t { uint8, uint16, half, float32 };
constexpr std::array<std::string_view, 4> names(Sample /*sample*/) { return {"uint8", "uint16", "half", "float"}; }

constexpr std::size_t size_of(Sample sample) { return sample == Sample::uint8 ? 1 : sample == Sample::float32 ? 4 : 2; }
constexpr bool is_integer(Sample sample) { return sample == Sample::uint8 || sample == Sample::uint16; }
constexpr double top_code(Sample sample) { return sample == Sample::uint8 ? 255 : 65535; }

/// An image as a file stores it: row 0 is the NORTH edge. Each row holds its channels one after another.
class Texture {
 public:
  Texture() = default;
  /// All zeros.
  Texture(int width, int height, int channels, Sample sample)
      : width_(width), height_(height), channels_(channels), sample_(sample), bytes_(height * row_bytes(), '\0') {}

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] int channels() const { return channels_; }
  [[nodiscard]] Sample sample() const { return sample_; }
  [[nodiscard]] std::size_t row_bytes() const { return size_of(sample_) * width_ * channels_; }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

  char* at(int x, int y, int channel) { return bytes_.data() + offset(x, y, channel); }
  [[nodiscard]] const char* at(int x, int y, int channel) const { return bytes_.data() + offset(x, y, channel); }

 private:
  [[nodiscard]] std::size_t offset(int x, int y, int channel) const {
    return y * row_bytes() + (static_cast<std::size_t>(channel) * width_ + x) * size_of(sample_);
  }

  int width_ = 0;
  int height_ = 0;
  int channels_ = 0;
  Sample sample_ = Sample::uint8;
  std::string bytes_;
};

/// Stores value × `gain` + `bias` for `count` values, rounded to the nearest sample. Integer samples are codes, and
/// clamp. Returns false if any value is not finite or overflows a half.
bool pack_samples(const float* values, int count, float gain, float bias, Sample sample, char* to);

/// The inverse of `pack_samples`, giving sample × `gain` + `bias`.
void unpack_samples(const char* from, int count, float gain, float bias, Sample sample, float* to);

/// The most by which what `unpack_samples` gives differs from `values`, a padded row.
float largest_error(const char* from, int count, float gain, float bias, Sample sample, const float* values);

/// Of the size and the samples, so it does not depend on the codec.
std::string hash_of(const Texture& texture);

}  // namespace riffle
