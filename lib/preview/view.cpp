#include "preview/view.hpp"

#include "core/parallel.hpp"

namespace riffle::preview {

View::View(const Camera& camera, int width, int height)
    : camera_(camera),
      width_(width),
      height_(height),
      focal_length_(0.92F * static_cast<float>(width)),
      horizon_(0.5F * static_cast<float>(height) + camera.dip * focal_length_) {
  // One row to a pixel on the floor, from below the picture, since high ground there rises into it, to above.
  // Far away the steps are capped, so that slopes facing the eye keep their detail.
  const float eye_height = camera.eye.z - camera.floor;
  const float farthest = focal_length_ * eye_height / std::max(horizon_ - 1.15F * static_cast<float>(height), 0.4F);
  const bool sees_horizon = horizon_ < 1.15F * static_cast<float>(height);
  for (float distance = focal_length_ * eye_height / (1.2F * horizon_); distance < farthest;) {
    distances_.push_back(distance);
    distance += distance * std::min(distance / eye_height, sees_horizon ? 30.0F : 3.0F) / focal_length_;
  }
}

Picture View::draw(const Grid<Spot>& surface, const std::function<Colour(Vec3)>& backdrop) const {
  constexpr int block = 32;
  const auto top = static_cast<float>(height_);
  Picture picture(width_, height_);
  for_each_chunk(width_, block, [&](int first, int last) {
    std::array<float, block> drawn_to{};
    // Each pixel sums the colours that cross it, by the share that they cover.
    const auto cover = [&](int column, float to, const auto& colour_at) {
      float& from = drawn_to[column - first];
      for (to = std::min(to, top); from < to;) {
        const int pixel = static_cast<int>(from);
        const float end = std::min(to, static_cast<float>(pixel + 1));
        picture(column, pixel) = picture(column, pixel) + colour_at((from + end) / 2) * (end - from);
        from = end;
      }
    };
    for (int row = 1; row < rows(); ++row) {
      // A block's rows lie too far apart for the processor to guess the next.
      for (int column = first; column < last; column += 3)
        __builtin_prefetch(&surface(column, std::min(row + 3, rows() - 1)));
      for (int column = first; column < last; ++column) {
        const Spot& spot = surface(column, row);
        const float from = drawn_to[column - first];
        const float to = horizon_ - focal_length_ * (camera_.eye.z - spot.elevation) /
                                        std::max(distances_[row] + spot.advance, 1e-3F);
        cover(column, to,
              [&](float at) { return mix(surface(column, row - 1).colour, spot.colour, (at - from) / (to - from)); });
      }
    }
    for (int column = first; column < last; ++column) {
      const Vec2 along = heading(column);
      cover(column, top, [&](float at) {
        return backdrop(normalized({along.x, along.y, (at - horizon_) / focal_length_}));
      });
    }
  });
  return picture;
}

}  // namespace riffle::preview
