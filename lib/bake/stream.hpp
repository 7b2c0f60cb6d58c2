#pragma once

#include <filesystem>
#include <map>
#include <mutex>

#include "bake/encoding.hpp"

namespace riffle {

/// One image output on its way to its files.
class Stream {
 public:
  /// With `water`, a map that is cut keeps only the tiles that have some.
  Stream(const ImageOutput& output, const CommonSettings& common, Range range, const Plane* water,
         std::filesystem::path folder);

  /// Frames may come in any order, from any thread. Whoever completes a page writes it.
  void add(int frame, Image image);

  [[nodiscard]] bool is_sequence() const { return layout_.layout == Layout::sequence; }

  /// Its part of the manifest.
  [[nodiscard]] Json entry() const;

 private:
  using Cell = std::pair<int, std::shared_ptr<const Image>>;
  struct Page {
    Texture texture;
    int missing = 0;
    std::vector<Cell> unmeasured;  // what blocks do to a cell is known only once its page is compressed
  };

  void add_to_tile(const Cell& cell, int tile);
  void write(int file, Page page);
  void measure(const Cell& cell, int file, const Texture& texture);
  [[nodiscard]] std::uintmax_t gpu_bytes() const;

  const ImageOutput& output_;
  const CommonSettings& common_;
  PageLayout layout_;
  Encoding encoding_;
  std::filesystem::path folder_;
  std::vector<Tile> tiles_;
  std::vector<std::string> files_;
  std::vector<std::string> hashes_;
  std::mutex mutex_;
  std::map<int, Page> pages_;
  double error_ = 0;
};

}  // namespace riffle
