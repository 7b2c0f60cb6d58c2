#include "core/filters.hpp"

#include "core/parallel.hpp"

namespace riffle {
namespace {

struct Tap {
  int index;
  float weight;
};

std::vector<std::vector<Tap>> tent_taps(int from, int to, Border border) {
  const double step = static_cast<double>(from) / to;
  const double radius = std::max(step, 1.0);
  std::vector<std::vector<Tap>> taps(to);
  for (int index = 0; index < to; ++index) {
    const double centre = (index + 0.5) * step - 0.5;
    float total = 0;
    for (auto at = static_cast<int>(std::floor(centre - radius)) + 1; at < centre + radius; ++at) {
      const auto weight = static_cast<float>(1 - std::abs(at - centre) / radius);
      taps[index].push_back({border == Border::wrap ? wrap(at, from) : std::clamp(at, 0, from - 1), weight});
      total += weight;
    }
    for (Tap& tap : taps[index]) tap.weight /= total;
  }
  return taps;
}

}  // namespace

Plane resize(const Plane& plane, int width, int height, Border border) {
  const auto across = tent_taps(plane.width(), width, border);
  const auto up = tent_taps(plane.height(), height, border);
  Plane resized(width, height);
  parallel_for(height, [&](int y) {
    std::vector<float> line(plane.width());
    for (const auto [row, weight] : up[y]) {
      const float* values = plane.row(row);
      for (std::size_t x = 0; x < line.size(); ++x) line[x] += weight * values[x];
    }
    for (int x = 0; x < width; ++x) {
      float sum = 0;
      for (const auto [column, weight] : across[x]) sum += weight * line[column];
      resized(x, y) = sum;
    }
  });
  return resized;
}

Plane resample(const Plane& plane, const Placement& from, const Placement& to) {
  if (from == to) return plane.clone();
  const Point first = from.to_cells(to.centre(0, 0));
  const double step = to.cell_size / from.cell_size;
  return generate(to.width, to.height, [&](int x, int y) {
    return sample(plane, static_cast<float>(first[0] + x * step), static_cast<float>(first[1] + y * step));
  });
}

void extend(Image& image, const Plane& known) {
  const int width = known.width();
  const int height = known.height();
  if (width == 1 && height == 1) return;
  Image coarse = make_image(divide_up(width, 2), divide_up(height, 2), image.size());
  Plane coarse_known(divide_up(width, 2), divide_up(height, 2));
  for_each_cell(coarse_known.width(), coarse_known.height(), [&](int x, int y) {
    float count = 0;
    for (int j = 2 * y; j < std::min(2 * y + 2, height); ++j) {
      for (int i = 2 * x; i < std::min(2 * x + 2, width); ++i) {
        if (known(i, j) <= 0) continue;
        coarse_known(x, y) = ++count;
        for (std::size_t c = 0; c < image.size(); ++c) coarse[c](x, y) += (image[c](i, j) - coarse[c](x, y)) / count;
      }
    }
  });
  extend(coarse, coarse_known);

  parallel_for(height, [&](int y) {
    for (int x = 0; x < width; ++x) {
      if (known(x, y) > 0) continue;
      // Next to known texels their own mean is truer than the coarse grid, which lies half a texel off.
      int neighbours = 0;
      for (const auto& [i, j] : {std::pair(x - 1, y), {x + 1, y}, {x, y - 1}, {x, y + 1}}) {
        if (!known.contains(i, j) || known(i, j) <= 0) continue;
        ++neighbours;
        for (Plane& plane : image)
          plane(x, y) =
              neighbours == 1 ? plane(i, j) : mix(plane(x, y), plane(i, j), 1.0F / static_cast<float>(neighbours));
      }
      if (neighbours > 0) continue;
      const Bilinear from(coarse_known.width(), coarse_known.height(), 0.5F * static_cast<float>(x) - 0.25F,
                          0.5F * static_cast<float>(y) - 0.25F);
      for (std::size_t c = 0; c < image.size(); ++c) image[c](x, y) = from(coarse[c]);
    }
  });
}

int count_not_finite(const Plane& plane) {
  int count = 0;
  for (int y = 0; y < plane.height(); ++y) {
    for (const float value : std::span(plane.row(y), plane.width()))
      count += std::abs(value) <= std::numeric_limits<float>::max() ? 0 : 1;
  }
  return count;
}

Range range_of(const Plane& plane) {
  const auto in_row = [&](int y) {
    Range range;
    for (int x = 0; x < plane.width(); ++x) range = range.with({plane(x, y), plane(x, y)});
    return range;
  };
  return reduce_in_order(plane.height(), Range{}, in_row, [](Range a, Range b) { return a.with(b); });
}

}  // namespace riffle
