#pragma once

#include "bake/page_layout.hpp"
#include "core/engine_space.hpp"

namespace riffle {

/// An even grid of quads for a material to move. It is relative to the maps' origin, and at the water's own elevation.
class WaterMesh {
 public:
  /// A river's, cut as `layout` is, with quads only where `mask` is above 0.
  WaterMesh(const PageLayout& layout, Point extent, Plane height, const Plane& mask);
  /// One level tile of open water.
  explicit WaterMesh(Point extent);

  /// Between vertices, in metres.
  [[nodiscard]] double spacing() const { return step_ * extent_[0] / layout_.width; }
  /// With y up. Tiles have the same vertices along an edge that they share.
  [[nodiscard]] std::string obj(Tile tile, Space space) const;
  static std::uintmax_t most_bytes(const PageLayout& layout);

 private:
  PageLayout layout_;
  Point extent_;
  Plane height_;
  int step_ = 1;  // texels to a quad
  Grid<bool> is_wet_;
};

}  // namespace riffle
