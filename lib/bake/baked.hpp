#pragma once

#include <filesystem>

#include "bake/page_layout.hpp"

namespace riffle {

/// Reads one image output of a bake back into values: whole, in Riffle's axes and SI units, whatever its target, format
/// and tiles.
class BakedImage {
 public:
  /// `entry` is the output's part of the manifest.
  BakedImage(std::filesystem::path folder, const Json& entry);

  /// One layer of one frame, less `datum`. Reading cells in order loads each file once. Where a tile is absent, values
  /// are 0, normals are flat, and elevations are carried on from the nearest tiles.
  Image cell(int index, double datum = 0);

  /// One for each tile.
  [[nodiscard]] int files_per_page() const { return static_cast<int>(tiles_.size()); }
  /// The hash of a file that `cell` last loaded.
  [[nodiscard]] std::string page_hash(int tile = 0) const { return hash_of(pages_[tile]); }
  [[nodiscard]] const PageLayout& layout() const { return layout_; }
  [[nodiscard]] int layers() const { return layers_; }
  [[nodiscard]] int frames() const { return layout_.cells / layers_; }
  /// Whether frames lie in files of their own, so that several readers would not load the same one.
  [[nodiscard]] bool reads_in_parallel() const { return layout_.pages() >= frames(); }
  /// Of what `cell` gives.
  [[nodiscard]] const std::vector<std::string>& channels() const { return channels_; }
  [[nodiscard]] const std::string& unit() const { return unit_; }
  /// The most by which storing can have moved a value of this size.
  [[nodiscard]] float rounding_error(float value) const;

 private:
  /// value = stored × `scale` + `offset`
  struct Source {
    int channel;
    double scale;
    double offset;
  };

  void read_layout(const Json& entry);
  void read_sources(const Json& entry);
  void load(int page);
  [[nodiscard]] Plane unpack(const Source& source, int index, double datum) const;
  void fill_absent(Image& image) const;

  std::filesystem::path folder_;
  std::vector<std::string> files_;
  std::string sample_;
  int layers_;
  PageLayout layout_;
  std::vector<Tile> tiles_{Tile{}};
  std::string absent_;
  std::vector<std::string> channels_;
  std::string unit_;
  std::size_t stored_channels_ = 0;
  std::vector<Source> sources_;
  std::optional<Source> multiplier_;
  std::optional<float> measured_error_;  // where no formula bounds it
  std::vector<Texture> pages_;
  int page_index_ = -1;
};

}  // namespace riffle
