#pragma once

#include <filesystem>

#include "bake/page_layout.hpp"

namespace riffle {

/// Reads one image output of a bake back into values.
class BakedImage {
 public:
  /// `entry` is the output's part of the manifest.
  BakedImage(std::filesystem::path folder, const Json& entry);

  /// One layer of one frame, less `datum`. Reading cells in order loads each file once.
  Image cell(int index, double datum = 0);

  /// The hash of the file that `cell` last loaded.
  [[nodiscard]] std::string page_hash() const { return hash_of(page_); }
  [[nodiscard]] const PageLayout& layout() const { return layout_; }
  [[nodiscard]] int layers() const { return layers_; }
  [[nodiscard]] int frames() const { return layout_.cells / layers_; }
  /// The most by which storing can have moved a value of this size.
  [[nodiscard]] float rounding_error(float value) const;

 private:
  std::filesystem::path folder_;
  std::vector<std::string> files_;
  std::vector<double> scale_;
  std::vector<double> offset_;
  std::string sample_;
  PageLayout layout_;
  int layers_;
  Texture page_;
  int page_index_ = -1;
};

}  // namespace riffle
