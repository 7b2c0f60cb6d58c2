#pragma once

#include "bake/output.hpp"

// What a target makes of an output: its channels and unit, and the file format and samples that hold them.
namespace riffle {

/// The recipe's settings for this output alone.
Export export_of(const ImageOutput& output, const CommonSettings& common);

struct Codec {
  Format format = Format::exr;
  Sample sample = Sample::half;
  bool is_blocks = false;  // BC4 or BC5
  int channels = 1;        // in the file, with any that only pad it
};

/// What the recipe asks for. `wide` is for an elevation that would lose its millimetres that way.
Codec codec_of(const ImageOutput& output, const CommonSettings& common, bool wide = false);

/// From Riffle's axes and units to the target's.
class Conversion {
 public:
  struct Channel {
    std::string name;
    std::size_t plane;  // of the image that `prepare` leaves
    double factor;
  };

  Conversion(const ImageOutput& output, const CommonSettings& common);

  [[nodiscard]] const std::vector<Channel>& channels() const { return channels_; }
  /// 0.5 stands for 0 in float samples too.
  [[nodiscard]] bool is_centred() const { return is_centred_; }
  /// The channels are a unit direction, an influence and the speed.
  [[nodiscard]] bool is_direction() const { return is_direction_; }

  /// Derives what a factor alone cannot.
  void prepare(Image& image) const;

  /// Adds the manifest's `channels`, `unit` and, unless nothing changes, the way back in `generic`.
  void describe(Json& entry) const;

 private:
  const ImageOutput& output_;
  std::vector<Channel> channels_;
  std::string unit_;
  bool is_centred_ = false;
  bool is_direction_ = false;
};

}  // namespace riffle
