#include "bake/engines/water_mesh.hpp"

#include <fmt/compile.h>

#include "core/parallel.hpp"
#include "core/vector.hpp"

namespace riffle {
namespace {

constexpr int most_quads = 60'000;  // in one mesh, unless its quads are as wide as they get
constexpr int widest_quad = 16;     // texels; every tile is a multiple of it
constexpr int open_water_quads = 128;

int largest_count(const Grid<bool>& is_wet, int across, int along) {
  Grid<int> counts(divide_up(is_wet.width(), across), divide_up(is_wet.height(), along));
  int most = 0;
  for (int y = 0; y < is_wet.height(); ++y) {
    for (int x = 0; x < is_wet.width(); ++x) {
      if (is_wet(x, y)) most = std::max(most, ++counts(x / across, y / along));
    }
  }
  return most;
}

}  // namespace

WaterMesh::WaterMesh(const PageLayout& layout, Point extent, Plane height, const Plane& mask)
    : layout_(layout), extent_(extent), height_(std::move(height)) {
  is_wet_ = generate(layout.width, layout.height, [&](std::int64_t x, std::int64_t y) {
    return mask(x * mask.width() / layout.width, y * mask.height() / layout.height) > 0;
  });
  while (step_ < widest_quad && largest_count(is_wet_, divide_up(layout.cell_width(), step_),
                                              divide_up(layout.cell_height(), step_)) > most_quads) {
    step_ *= 2;
    is_wet_ = generate(divide_up(is_wet_.width(), 2), divide_up(is_wet_.height(), 2), [&](int x, int y) {
      return is_wet_(2 * x, 2 * y) || is_wet_.clamped(2 * x + 1, 2 * y) || is_wet_.clamped(2 * x, 2 * y + 1) ||
             is_wet_.clamped(2 * x + 1, 2 * y + 1);
    });
  }
}

WaterMesh::WaterMesh(Point extent)
    : layout_{Layout::sequence, open_water_quads, open_water_quads},
      extent_(extent),
      height_(1, 1),
      is_wet_(open_water_quads, open_water_quads) {
  is_wet_.fill(true);
}

std::string WaterMesh::obj(Tile tile, Space space) const {
  const int west = layout_.window(tile).west / step_;
  const int south = layout_.window(tile).south / step_;
  const int across = std::min(divide_up(layout_.cell_width(), step_), is_wet_.width() - west);
  const int along = std::min(divide_up(layout_.cell_height(), step_), is_wet_.height() - south);
  // Unity mirrors an OBJ's x, and its z is north: half a turn here makes up for both.
  const double turn = space == Space::unity ? -1 : 1;
  std::string points = "# Water, baked by Riffle\n";
  std::string faces;
  Grid<int> numbers(across + 1, along + 1);
  int count = 0;
  const auto vertex = [&](int x, int y) {
    if (numbers(x, y) > 0) return numbers(x, y);
    const double u = std::min(static_cast<double>((west + x) * step_) / layout_.width, 1.0);
    const double v = std::min(static_cast<double>((south + y) * step_) / layout_.height, 1.0);
    const auto up = [&](double east, double north) {
      return sample(height_, static_cast<float>((u + east / extent_[0]) * height_.width() - 0.5),
                    static_cast<float>((v + north / extent_[1]) * height_.height() - 0.5));
    };
    const double half = spacing() / 2;
    const Vec3 normal =
        normalized({up(-half, 0) - up(half, 0), up(0, -half) - up(0, half), static_cast<float>(2 * half)});
    const auto print = [&](const char* word, double east, double north, double high) {
      const auto short_form = [](double value) { return std::round(value * 1e4) / 1e4 + 0.0; };
      fmt::format_to(std::back_inserter(points), FMT_COMPILE("{} {} {} {}\n"), word, short_form(turn * east),
                     short_form(high), short_form(-turn * north));
    };
    print("v", u * extent_[0], v * extent_[1], up(0, 0));
    print("vn", normal.x, normal.y, normal.z);
    return numbers(x, y) = ++count;
  };
  const auto add_quad = [&](int x, int y) {
    const std::array corners{vertex(x, y), vertex(x + 1, y), vertex(x + 1, y + 1), vertex(x, y + 1)};
    fmt::format_to(std::back_inserter(faces), FMT_COMPILE("f {0}//{0} {1}//{1} {2}//{2} {3}//{3}\n"), corners[0],
                   corners[1], corners[2], corners[3]);
  };
  for (int y = 0; y < along; ++y) {
    for (int x = 0; x < across; ++x) {
      if (is_wet_(west + x, south + y)) add_quad(x, y);
    }
  }
  // A tile's faint mask may have rounded to 0, and importers refuse a mesh without faces.
  if (faces.empty()) add_quad(0, 0);
  return points + faces;
}

std::uintmax_t WaterMesh::most_bytes(const PageLayout& layout) {
  constexpr std::uintmax_t bytes_per_quad = 350;  // with four vertices of its own
  const auto quads = [&](int step) {
    return static_cast<std::uintmax_t>(divide_up(layout.cell_width(), step)) * divide_up(layout.cell_height(), step);
  };
  // A sea's grid does not follow its maps.
  const std::uintmax_t finest = layout.is_tiled() ? std::min<std::uintmax_t>(quads(1), most_quads) : most_quads;
  return bytes_per_quad * std::max(finest, quads(widest_quad));
}

}  // namespace riffle
