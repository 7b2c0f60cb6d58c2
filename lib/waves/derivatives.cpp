#include "waves/derivatives.hpp"

#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "waves/derivatives.cpp"
#include <hwy/foreach_target.h>

#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

/// The gradient of a plane along one of its rows, with `reach` weights.
template <int reach>
class RowGradient {
 public:
  RowGradient(const Plane& plane, int y, float cell_size, Border border, float* line) : line_(line + reach) {
    const int width = plane.width();
    const bool wraps = border == Border::wrap;
    std::copy_n(plane.row(y), width, line_);
    for (int step = 1; step <= reach; ++step) {
      const int south = wraps ? wrap(y - step, plane.height()) : std::max(y - step, 0);
      const int north = wraps ? wrap(y + step, plane.height()) : std::min(y + step, plane.height() - 1);
      const float weight = waves::difference_weights(border)[step - 1] / cell_size;
      taps_[step - 1] = {plane.row(south), plane.row(north), weight, wraps || north - south == 2 ? weight : 2 * weight};
      line_[-step] = wraps ? plane.wrapped(-step, y) : 2 * plane(0, y) - plane.clamped(step, y);
      line_[width - 1 + step] =
          wraps ? plane.wrapped(step - 1, y) : 2 * plane(width - 1, y) - plane.clamped(width - 1 - step, y);
    }
  }

  [[nodiscard]] HWY_INLINE Floats east(int x) const {
    Floats sum = zeros();
    for (int step = 1; step <= reach; ++step)
      sum = hn::MulAdd(load(line_ + x + step) - load(line_ + x - step), splat(taps_[step - 1].across), sum);
    return sum;
  }
  [[nodiscard]] HWY_INLINE Floats north(int x) const {
    Floats sum = zeros();
    for (const Tap& tap : taps_) sum = hn::MulAdd(load(tap.north + x) - load(tap.south + x), splat(tap.up), sum);
    return sum;
  }

 private:
  struct Tap {
    const float* south;
    const float* north;
    float across;
    float up;
  };

  float* line_;
  std::array<Tap, reach> taps_;
};

template <int reach>
void differentiate_with(const Image& displacement, const Plane* base, float cell_size, Border border, int y,
                        waves::Derivatives& out) {
  const std::size_t line = out.strain.width() + 2 * max_lanes;
  thread_local std::vector<float> lines;
  lines.resize(4 * line);
  const RowGradient<reach> east(displacement[0], y, cell_size, border, lines.data());
  const RowGradient<reach> north(displacement[1], y, cell_size, border, &lines[line]);
  const RowGradient<reach> up(displacement[2], y, cell_size, border, &lines[2 * line]);
  const RowGradient<reach> level =
      base != nullptr ? RowGradient<reach>(*base, y, cell_size, border, &lines[3 * line]) : up;
  for (int x = 0; x < out.strain.width(); x += lanes) {
    // The tangents are (a, b, c) eastward and (d, e, f) northward.
    const Floats a = splat(1) + east.east(x);
    const Floats b = north.east(x);
    const Floats c = base != nullptr ? level.east(x) + up.east(x) : up.east(x);
    const Floats d = east.north(x);
    const Floats e = splat(1) + north.north(x);
    const Floats f = base != nullptr ? level.north(x) + up.north(x) : up.north(x);
    const Floats normal_east = hn::MulSub(b, f, c * e);
    const Floats normal_north = hn::MulSub(c, d, a * f);
    const Floats jacobian = hn::MulSub(a, e, b * d);
    const Floats squared =
        hn::MulAdd(normal_east, normal_east, hn::MulAdd(normal_north, normal_north, jacobian * jacobian));
    const Floats scale = splat(1) / hn::Sqrt(squared + splat(1e-20F));
    store(normal_east * scale, out.normal[0].row(y) + x);
    store(normal_north * scale, out.normal[1].row(y) + x);
    store(jacobian * scale, out.normal[2].row(y) + x);
    store(splat(1) - jacobian, out.strain.row(y) + x);
  }
}

void differentiate_row(const Image& displacement, const Plane* base, float cell_size, Border border, int y,
                       waves::Derivatives& out) {
  (border == Border::wrap ? differentiate_with<5> : differentiate_with<1>)(displacement, base, cell_size, border, y,
                                                                           out);
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(differentiate_row);

std::span<const float> waves::difference_weights(Border border) {
  static constexpr std::array wide{0.88033453F, -0.29694707F, 0.09837629F, -0.02457491F, 0.0033566957F};
  static constexpr std::array central{0.5F};
  return border == Border::wrap ? std::span<const float>(wide) : central;
}

waves::Derivatives waves::differentiate(const Image& displacement, const Plane* base, float cell_size, Border border) {
  const int width = displacement[0].width();
  const int height = displacement[0].height();
  Derivatives out{image_to_fill(width, height, 3), std::move(image_to_fill(width, height, 1)[0])};
  parallel_for(height, [&](int y) {
    HWY_DYNAMIC_DISPATCH(differentiate_row)(displacement, base, cell_size, border, y, out);
  });
  return out;
}
}  // namespace riffle
#endif
