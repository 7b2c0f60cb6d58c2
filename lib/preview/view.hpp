#pragma once

#include <functional>
#include <vector>

#include "preview/picture.hpp"

namespace riffle::preview {

struct Camera {
  Vec3 eye;
  Vec2 forward;  // level, of unit length
  float dip;     // how far the picture's middle drops per metre forward
  float floor;   // the elevation of the ground or water that it looks at
};

/// A shaded point of a surface.
struct Spot {
  Colour colour;
  float elevation;
  float advance;  // how far it has moved away from the eye, m
};

/// A level camera with a shifted lens, so each column of pixels is a vertical slice of the scene. A surface is
/// sampled on a fan of points, about one to a pixel, and drawn slice by slice from near to far.
class View {
 public:
  View(const Camera& camera, int width, int height);

  [[nodiscard]] const Camera& camera() const { return camera_; }
  [[nodiscard]] int columns() const { return width_; }
  [[nodiscard]] int rows() const { return static_cast<int>(distances_.size()); }
  [[nodiscard]] float distance(int row) const { return distances_[row]; }
  [[nodiscard]] Vec2 right() const { return {camera_.forward.y, -camera_.forward.x}; }
  /// Between neighbouring points of a row, m.
  [[nodiscard]] float column_spacing(int row) const { return distances_[row] / focal_length_; }
  [[nodiscard]] float row_spacing(int row) const {
    return distances_[std::max(row, 1)] - distances_[std::max(row, 1) - 1];
  }
  [[nodiscard]] Vec2 position(int column, int row) const {
    return Vec2{camera_.eye.x, camera_.eye.y} + heading(column) * distances_[row];
  }

  /// `backdrop` colours what no surface covers, by the direction of sight.
  [[nodiscard]] Picture draw(const Grid<Spot>& surface, const std::function<Colour(Vec3)>& backdrop) const;

 private:
  [[nodiscard]] Vec2 heading(int column) const {
    return camera_.forward +
           right() * ((static_cast<float>(column) + 0.5F - 0.5F * static_cast<float>(width_)) / focal_length_);
  }

  Camera camera_;
  int width_;
  int height_;
  float focal_length_;  // pixels
  float horizon_;       // pixels above the bottom
  std::vector<float> distances_;
};

}  // namespace riffle::preview
