#pragma once

#include <mutex>
#include <riffle/surface.hpp>

#include "bake/baked.hpp"
#include "core/loop.hpp"
#include "surface/keyframes.hpp"
#include "surface/shape.hpp"

namespace riffle::surface {

/// An animated output of three channels, whose frames are read once each.
class Flipbook {
 public:
  Flipbook(const std::filesystem::path& folder, const Json& entry, int layers, Loading loading);

  [[nodiscard]] const Loop& loop() const { return loop_; }
  /// At any time, which wraps. A flipbook that plays once holds its last frame to the loop's end.
  [[nodiscard]] Blend at(double time, int layer = 0) const;

 private:
  const Image& cell(int index) const;

  Loop loop_;
  bool loops_;
  mutable std::mutex mutex_;
  mutable BakedImage baked_;
  mutable std::vector<Image> cells_;
};

struct Octave {
  std::size_t layer;
  double size, scroll, period, band_limit;
};

/// Whatever the bake holds of these.
struct Water::Data {
  Data(const std::filesystem::path& folder, Loading loading);

  /// Refuses a bake that lacks one of `outputs`, and says that `purpose` needs it.
  void require(std::initializer_list<std::string_view> outputs, std::string_view purpose) const;
  /// Without its deformers.
  [[nodiscard]] Shape shape_at(double time) const;
  [[nodiscard]] double hull_margin(double distance) const;

  std::string name;
  bool is_patches_only;
  std::vector<std::string> output_names;
  Placement grid;
  double datum = 0;
  bool repeats = false;
  double open_depth = HUGE_VAL;
  PatchTree tree;
  Image height, depth, flow, amplitude, modulation;
  std::vector<Octave> octaves;
  std::optional<Flipbook> tiles;
  std::optional<Flipbook> displacement;  // used where there are no tiles
  Keyframes keyframes;                   // empty where the displacement already holds them
  Setting setting;

 private:
  void read_grid(const Json& manifest);
  void read_tree(const std::filesystem::path& folder, const Json& entry);
  void read_river(const std::filesystem::path& folder, const Json& manifest, Loading loading);
  void read_keyframes(const Json& recipe);
  [[nodiscard]] bool has_tiles() const;
  [[nodiscard]] bool has(std::string_view output) const;
};

/// The elevation of a river's surface at rest. `height` is relative to `datum`, and covers `grid` at any size.
double level_at(const Plane& height, const Placement& grid, double datum, Point position);

}  // namespace riffle::surface
