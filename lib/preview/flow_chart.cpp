#include "preview/flow_chart.hpp"

#include <fmt/core.h>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "preview/lettering.hpp"

namespace riffle::preview {
namespace {

constexpr Ink label_ink{235, 235, 235};
constexpr Ink label_ground{40, 42, 46};

/// The least of 1, 2 or 5 times a power of ten that is no less.
double round_step(double least) {
  const double decade = std::pow(10, std::floor(std::log10(least)));
  return decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
}

class Chart {
 public:
  Chart(const river::Water& water, int side) : water_(water) {
    Vec2 low{1e9F, 1e9F};
    Vec2 high{-1e9F, -1e9F};
    std::vector<float> speeds;
    for (int y = 0; y < water.place.height; ++y) {
      for (int x = 0; x < water.place.width; ++x) {
        if (water.shore(x, y) <= -river::shore_reach) continue;
        low = {std::min(low.x, static_cast<float>(x)), std::min(low.y, static_cast<float>(y))};
        high = {std::max(high.x, static_cast<float>(x + 1)), std::max(high.y, static_cast<float>(y + 1))};
        if (water.depth(x, y) > 0) speeds.push_back(length(Vec2{water.flow[0](x, y), water.flow[1](x, y)}));
      }
    }
    if (speeds.empty()) low = {0, 0}, high = {1, 1};
    top_speed_ = std::max(quantile(speeds, 0.99), 0.05F);
    cells_per_pixel_ = std::max(high.x - low.x, high.y - low.y) / static_cast<float>(side);
    corner_ = low - Vec2{0.5F, 0.5F};
    width_ = std::max(1, static_cast<int>((high.x - low.x) / cells_per_pixel_));
    height_ = std::max(1, static_cast<int>((high.y - low.y) / cells_per_pixel_));
  }

  [[nodiscard]] Picture draw() const {
    const Plane ink = trace_lines();
    return generate(width_, height_, [&](int x, int y) {
      const Vec2 pixel{static_cast<float>(x), static_cast<float>(y)};
      const Bilinear here = at(pixel);
      const float wet = smoothstep(-0.7F, 0.7F, here(water_.shore) / cells_per_pixel_);
      const float fast = saturate(length(velocity(pixel)) / top_speed_);
      const Colour speed = mix(mix(Colour{0.008F, 0.025F, 0.12F}, Colour{0.015F, 0.2F, 0.24F}, saturate(2 * fast)),
                               Colour{0.62F, 0.45F, 0.03F}, smoothstep(0.5F, 1, fast));
      return mix(relief(pixel), mix(speed, grey(1.3F), 0.75F * square(ink(x, y))), wet);
    });
  }

  /// A recipe places things by coordinates, so the chart gives them, along its south and west edges.
  void label(Texture& chart) const {
    const int scale = std::max(width_, height_) > 1000 ? 2 : 1;
    const int margin = 2 * scale;
    const int line = 11 * scale;
    const auto caption = [&](const std::string& text, int left, int top) {
      fill_box(chart, left, top, lettered_width(text, scale) + 2 * margin, line, label_ground);
      letter(chart, text, left + margin, top + margin, scale, label_ink);
    };
    const double pixel = cells_per_pixel_ * water_.place.cell_size;
    const double step = round_step(70 * scale * pixel);
    const Point corner = water_.place.centre(corner_.x, corner_.y);
    const auto marks = [&](int axis, int pixels, const auto& mark) {
      for (auto count = static_cast<std::int64_t>(std::ceil(corner[axis] / step));; ++count) {
        const double place = static_cast<double>(count) * step;
        const auto at = static_cast<int>((place - corner[axis]) / pixel);
        if (at >= pixels - line) return;
        if (at > 2 * line) mark(at, fmt::format("{:.12g}", place));
      }
    };
    marks(0, width_, [&](int x, const std::string& text) {
      caption(text + " E", x, height_ - line);
      fill_box(chart, x, height_ - 2 * line, scale, 2 * line, label_ground);
    });
    marks(1, height_, [&](int y, const std::string& text) {
      caption(text + " N", 0, height_ - y - line);
      fill_box(chart, 0, height_ - y, lettered_width(text + " N", scale) + line, scale, label_ground);
    });
    const std::string legend = fmt::format("yellow is {:.2g} m/s", top_speed_);
    caption(legend, width_ - lettered_width(legend, scale) - 2 * margin, 0);
  }

 private:
  [[nodiscard]] Bilinear at(Vec2 pixel) const {
    const Vec2 cell = corner_ + (pixel + Vec2{0.5F, 0.5F}) * cells_per_pixel_;
    return {water_.place.width, water_.place.height, cell.x, cell.y};
  }
  [[nodiscard]] Vec2 velocity(Vec2 pixel) const { return {at(pixel)(water_.flow[0]), at(pixel)(water_.flow[1])}; }

  [[nodiscard]] Colour relief(Vec2 pixel) const {
    const float step = std::max(1.0F, 0.7F / cells_per_pixel_);
    const auto rise = [&](Vec2 along) {
      return at(pixel + along * step)(water_.bed) - at(pixel - along * step)(water_.bed);
    };
    if (at(pixel)(water_.bed) > 1e7F) return grey(0.02F);
    const Vec3 normal = normalized(
        {-rise({1, 0}), -rise({0, 1}), 2 * step * cells_per_pixel_ * static_cast<float>(water_.place.cell_size)});
    return Colour{0.3F, 0.285F, 0.26F} * (0.18F + square(std::max(dot(normal, {-0.5F, 0.5F, 0.707F}), 0.0F)));
  }

  /// Each line starts in free water and ends where it meets another, which spaces them evenly.
  [[nodiscard]] Plane trace_lines() const {
    constexpr int spacing = 5;
    constexpr std::size_t longest = 70;
    Plane ink(width_, height_, 2);
    Grid<int> owner(divide_up(width_, spacing), divide_up(height_, spacing));
    const Random random(3);
    for (int line = 1; line <= owner.width() * owner.height(); ++line) {
      std::vector<Vec2> path;
      Vec2 pixel{random.uniform(2 * line) * static_cast<float>(width_),
                 random.uniform(2 * line + 1) * static_cast<float>(height_)};
      const auto claim = [&](Vec2 point) -> int& {
        return owner(static_cast<int>(point.x) / spacing, static_cast<int>(point.y) / spacing);
      };
      while (path.size() < longest && ink.contains(floor_to_int(pixel.x), floor_to_int(pixel.y)) && claim(pixel) == 0 &&
             at(pixel)(water_.shore) > 0 && length(velocity(pixel)) > 0.003F * top_speed_) {
        path.push_back(pixel);
        const auto heading = [&](Vec2 point) { return velocity(point) * (1 / (length(velocity(point)) + 1e-9F)); };
        pixel = pixel + heading(pixel + heading(pixel) * 0.5F);
      }
      if (path.size() < longest / 4) continue;
      for (std::size_t step = 0; step < path.size(); ++step) {
        claim(path[step]) = line;
        stamp(path[step], static_cast<float>(step) / static_cast<float>(path.size()), ink);
      }
    }
    return ink;
  }

  static void stamp(Vec2 point, float along, Plane& ink) {
    for (int y = floor_to_int(point.y) - 1; y <= floor_to_int(point.y) + 2; ++y) {
      for (int x = floor_to_int(point.x) - 1; x <= floor_to_int(point.x) + 2; ++x) {
        const float away = length(point - Vec2{static_cast<float>(x), static_cast<float>(y)});
        ink(x, y) = std::max(ink(x, y), (0.25F + 0.75F * along) * saturate(1.1F + 0.6F * along - away));
      }
    }
  }

  const river::Water& water_;
  float top_speed_;
  float cells_per_pixel_;
  Vec2 corner_;
  int width_;
  int height_;
};

}  // namespace

Texture draw_flow_chart(const river::Water& water, int side) {
  const Chart chart(water, side);
  const Picture picture = chart.draw();
  Texture developed = develop(picture, picture.width());
  chart.label(developed);
  return developed;
}

}  // namespace riffle::preview
