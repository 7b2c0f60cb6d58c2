#pragma once

#include "bake/conversion.hpp"
#include "bake/mips.hpp"
#include "bake/page_layout.hpp"

namespace riffle {

/// How one output's values become samples: sample = (value − low) ÷ step + zero, in the target's axes and units.
class Encoding {
 public:
  /// `range` is over all frames, tiles and channels, so that a vector has one factor. It matters only where
  /// `needs_range`.
  Encoding(const ImageOutput& output, const CommonSettings& common, Range range);

  static bool needs_range(const ImageOutput& output, const CommonSettings& common);

  [[nodiscard]] const Codec& codec() const { return codec_; }
  [[nodiscard]] const Conversion& conversion() const { return conversion_; }
  [[nodiscard]] MipRule mip_rule() const;

  [[nodiscard]] Texture blank_page(const PageLayout& layout) const;

  /// Writes one tile of a prepared image, and the gutter around it, as `cell` of the layout.
  void pack(const Image& image, const PageLayout& layout, Tile tile, int cell, Texture& page) const;

  /// The most by which that part of `page` differs from the image, in the target's unit.
  [[nodiscard]] double error(const Image& image, const PageLayout& layout, Tile tile, int cell,
                             const Texture& page) const;

  /// Adds the manifest's channels, unit, `format`, `sample`, `scale`, `offset` and any `zero_code`.
  void describe(Json& entry) const;

 private:
  struct Code {
    double step = 1;
    double low = 0;
    double zero = 0;
  };

  void choose_codes(Range range);
  /// From a sample to its plane's value, as a gain and a bias.
  [[nodiscard]] std::pair<float, float> decoder(std::size_t channel) const;

  const ImageOutput& output_;
  Conversion conversion_;
  Codec codec_;
  std::vector<Code> codes_;
};

}  // namespace riffle
