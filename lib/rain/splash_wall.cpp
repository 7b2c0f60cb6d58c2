#include "rain/splash_wall.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rain/splash_wall.cpp"
#include <hwy/foreach_target.h>

#include "rain/simd_vector.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

constexpr int texel_floats = sizeof(rain::WallTexel) / sizeof(float);

HWY_INLINE Vectors points_at(const rain::RibPoints& rib, int row) {
  return {load(&rib.x[row]), load(&rib.y[row]), load(&rib.z[row])};
}

void draw_strip(const rain::RibPoints& previous, const rain::RibPoints& rib, const rain::RibPoints& later,
                std::span<const float> densities, Grid<rain::WallTexel>& texels) {
  const auto rows = static_cast<int>(densities.size());
  const auto last = static_cast<float>(texels.width() - 1);
  for (int first = 0; first < rows; first += lanes) {
    const int count = std::min(lanes, rows - first);
    const Vectors point = points_at(rib, first);
    const Vectors patch = cross(point - points_at(previous, first), points_at(rib, first + 1) - point);
    // The near wall's shape shows more than the far one's.
    const Vectors normal = patch * hn::IfThenElse(patch.z > zeros(), splat(4), splat(-1));
    const Vectors motion = points_at(later, first) - point;
    std::array<std::array<float, max_lanes>, 8> columns;
    for (int index = 0; const Floats& column : {clamp(point.x, 0, last), clamp(point.y, 0, last), length(patch),
                                                normal.x, normal.y, normal.z, motion.x, motion.y})
      store(column, columns[index++].data());
    const auto& [xs, ys, areas, rights, ups, facings, across, upward] = columns;

    std::array<rain::WallTexel, max_lanes> points;
    for (int at = 0; at < count; ++at) {
      const float depth = areas[at] * densities[first + at];
      points[at] = {depth, {rights[at], ups[at], facings[at]}, {across[at] * depth, upward[at] * depth}, depth, 0};
    }
    for (int at = 0; at < count; ++at) {
      const hn::CappedTag<float, texel_floats> tag;
      const int x = static_cast<int>(xs[at]);
      const int y = static_cast<int>(ys[at]);
      const float right = xs[at] - static_cast<float>(x);
      const float up = ys[at] - static_cast<float>(y);
      for (int corner = 0; corner < 4; ++corner) {
        const auto weight = hn::Set(tag, (corner % 2 == 0 ? 1 - right : right) * (corner < 2 ? 1 - up : up));
        auto* to = reinterpret_cast<float*>(&texels(x + corner % 2, y + corner / 2));
        const auto* from = reinterpret_cast<const float*>(&points[at]);
        for (std::size_t part = 0; part < texel_floats; part += hn::Lanes(tag))
          hn::StoreU(hn::MulAdd(hn::LoadU(tag, from + part), weight, hn::LoadU(tag, to + part)), tag, to + part);
      }
    }
  }
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(draw_strip);

void rain::draw_wall_strip(const RibPoints& previous, const RibPoints& rib, const RibPoints& later,
                           std::span<const float> densities, Grid<WallTexel>& texels) {
  HWY_DYNAMIC_DISPATCH(draw_strip)(previous, rib, later, densities, texels);
}
}  // namespace riffle
#endif
