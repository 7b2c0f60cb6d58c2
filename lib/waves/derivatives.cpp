#include "waves/derivatives.hpp"

#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "waves/derivatives.cpp"
#include <hwy/foreach_target.h>

#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

/// The gradient of a plane along one of its rows.
class RowGradient {
 public:
  RowGradient(const Plane& plane, int y, float cell_size, Border border) : line_(plane.width() + 2 * max_lanes) {
    const int width = plane.width();
    const int height = plane.height();
    const bool wraps = border == Border::wrap;
    const int south = wraps ? wrap(y - 1, height) : std::max(y - 1, 0);
    const int north = wraps ? wrap(y + 1, height) : std::min(y + 1, height - 1);
    south_ = plane.row(south);
    north_ = plane.row(north);
    per_column_ = 0.5F / cell_size;
    per_row_ = 1 / (cell_size * static_cast<float>(wraps ? 2 : std::max(north - south, 1)));
    std::copy_n(plane.row(y), width, line_.begin() + 1);
    line_[0] = wraps ? plane(width - 1, y) : 2 * plane(0, y) - plane.clamped(1, y);
    line_[width + 1] = wraps ? plane(0, y) : 2 * plane(width - 1, y) - plane.clamped(width - 2, y);
  }

  [[nodiscard]] HWY_INLINE Floats east(int x) const {
    return (load(&line_[x + 2]) - load(&line_[x])) * splat(per_column_);
  }
  [[nodiscard]] HWY_INLINE Floats north(int x) const { return (load(north_ + x) - load(south_ + x)) * splat(per_row_); }

 private:
  std::vector<float> line_;
  const float* south_;
  const float* north_;
  float per_column_;
  float per_row_;
};

void differentiate_row(const Image& displacement, const Plane* base, float cell_size, Border border, int y,
                       waves::Derivatives& out) {
  const RowGradient east(displacement[0], y, cell_size, border);
  const RowGradient north(displacement[1], y, cell_size, border);
  const RowGradient up(displacement[2], y, cell_size, border);
  const RowGradient level(base != nullptr ? *base : displacement[2], y, cell_size, border);
  const Floats with_base = splat(base != nullptr ? 1 : 0);
  for (int x = 0; x < out.strain.width(); x += lanes) {
    // The tangents are (a, b, c) eastward and (d, e, f) northward.
    const Floats a = splat(1) + east.east(x);
    const Floats b = north.east(x);
    const Floats c = hn::MulAdd(level.east(x), with_base, up.east(x));
    const Floats d = east.north(x);
    const Floats e = splat(1) + north.north(x);
    const Floats f = hn::MulAdd(level.north(x), with_base, up.north(x));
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

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(differentiate_row);

waves::Derivatives waves::differentiate(const Image& displacement, const Plane* base, float cell_size, Border border) {
  const int width = displacement[0].width();
  const int height = displacement[0].height();
  Derivatives out{make_image(width, height, 3), Plane(width, height)};
  parallel_for(height, [&](int y) {
    HWY_DYNAMIC_DISPATCH(differentiate_row)(displacement, base, cell_size, border, y, out);
  });
  return out;
}
}  // namespace riffle
#endif
