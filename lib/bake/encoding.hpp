#pragma once

#include "bake/output.hpp"

namespace riffle {

/// How one output's values become samples: sample = (value − low) ÷ step + zero code.
class Encoding {
 public:
  /// `range` is over all frames and channels, so that a vector has one factor. It matters only where `needs_range`.
  Encoding(const ImageOutput& output, Format format, Range range);

  static bool needs_range(const ImageOutput& output, Format format);

  /// Half the distance between two codes, in the output's unit; 0 for floats.
  [[nodiscard]] double rounding_error() const;
  [[nodiscard]] Format format() const { return format_; }
  [[nodiscard]] Sample sample() const { return sample_; }

  /// Writes a plane's rows, north first, and a gutter around them into `page`.
  void pack(const Plane& plane, int channel, int x, int y, int gutter, Texture& page) const;

  /// Adds the manifest's `format`, `sample`, `scale`, `offset` and any `zero_code`.
  void describe(Json& entry) const;

 private:
  std::string name_;
  Border border_;
  Format format_;
  Sample sample_;
  double datum_;
  std::size_t channels_;
  double step_ = 1;
  double low_ = 0;
  int zero_code_ = 0;
};

}  // namespace riffle
