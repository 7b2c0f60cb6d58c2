// The exact radial wave-particle kernel. With C = cos(πs/2) and S = sin(πs/2)/s, the window is W = C² and the inward
// pull per unit of offset is sin(πs)·W/s = 2·S·C³. C and S are even in s, so polynomials in s² need no square root.
//
// Bumps are binned into bands of rows and each band adds its own in order, so the sums have the same bits at any
// thread count and vector width.
#include "core/parallel.hpp"
#include "waves/particles.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "waves/splat_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

// Taylor series in s², each within 5e-7 for s ≤ 1.
constexpr std::array cosine_terms{1.0F, -1.23370055F, 0.253669508F, -0.0208634808F, 9.19260275e-4F, -2.52020424e-5F};
constexpr std::array sine_terms{1.57079633F,     -0.645964098F,  0.0796926262F,
                                -4.68175414e-3F, 1.60441185e-4F, -3.59884324e-6F};

/// `bumps` are in texels and do not wrap.
void splat_band(const std::vector<waves::Bump>& bumps, float sharpness, float mean, int first, int last, Image& image) {
  const int side = image[0].width();
  const std::ptrdiff_t stride = image[0].stride();
  float* const east = image[0].row(0);
  float* const north = image[1].row(0);
  float* const up = image[2].row(0);
  for (const waves::Bump& bump : bumps) {
    const int south_row = std::max(first, floor_to_int(bump.centre.y - bump.radius) + 1);
    const int north_row = std::min(last - 1, floor_to_int(bump.centre.y + bump.radius));
    const int west_column = std::max(0, floor_to_int(bump.centre.x - bump.radius) + 1);
    const int east_column = std::min(side - 1, floor_to_int(bump.centre.x + bump.radius));
    const float per_texel = 1 / bump.radius;
    const Floats height = splat(bump.height);
    const Floats pull = splat(-2 * sharpness);
    // A narrow bump takes one vector if that starts where it does; wide ones gain more from aligned access.
    const bool is_narrow = east_column - west_column < lanes;
    const int start = is_narrow ? std::min(west_column, round_up(side, lanes) - lanes) : west_column / lanes * lanes;
    for (int x = start; x <= east_column; x += lanes) {
      const Floats across = (counting_from(x) - splat(bump.centre.x)) * splat(per_texel);
      for (int y = south_row; y <= north_row; ++y) {
        const Floats along = splat((static_cast<float>(y) - bump.centre.y) * per_texel);
        const Floats distance = hn::MulAdd(across, across, along * along);
        const Floats inside = hn::Min(distance, splat(1));
        const Floats cosine = hn::IfThenElseZero(distance < splat(0.99999F), polynomial(inside, cosine_terms));
        const Floats raised = height * (cosine * cosine);
        const Floats drawn = (pull * cosine) * (raised * polynomial(inside, sine_terms));
        const std::ptrdiff_t at = y * stride + x;
        store(hn::MulAdd(drawn, across, load(east + at)), east + at);
        store(hn::MulAdd(drawn, along, load(north + at)), north + at);
        store(raised + load(up + at), up + at);
      }
    }
  }
  for (int y = first; y < last; ++y) {
    for (int x = 0; x < side; x += lanes) store(load(up + y * stride + x) - splat(mean), up + y * stride + x);
  }
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(splat_band);

void waves::splat_bumps(const std::vector<Bump>& bumps, float sharpness, float mean, Image& displacement) {
  const int side = displacement[0].width();
  const auto size = static_cast<float>(side);
  // Small tiles are one band; large ones get bands that stay in the first-level cache.
  const int band_rows = side <= 64 ? side : 16;
  std::vector<std::vector<Bump>> bands(divide_up(side, band_rows));
  for (std::vector<Bump>& band : bands) band.reserve(2 * bumps.size() / bands.size());
  for (const Bump& bump : bumps) {
    const float radius = bump.radius * size;
    const Vec2 centre = bump.centre * size - Vec2{0.5F, 0.5F};
    const auto copies = [&](float at) { return std::pair(at + radius >= size ? -1 : 0, at - radius < 0 ? 1 : 0); };
    const auto [first_x, last_x] = copies(centre.x);
    const auto [first_y, last_y] = copies(centre.y);
    for (int j = first_y; j <= last_y; ++j) {
      for (int i = first_x; i <= last_x; ++i) {
        const Bump copy{centre + Vec2{static_cast<float>(i), static_cast<float>(j)} * size, radius, bump.height};
        if (bands.size() == 1) {
          bands[0].push_back(copy);
          continue;
        }
        const int last = std::min(side - 1, floor_to_int(copy.centre.y + radius)) / band_rows;
        for (int band = std::max(0, floor_to_int(copy.centre.y - radius)) / band_rows; band <= last; ++band)
          bands[band].push_back(copy);
      }
    }
  }
  parallel_for(static_cast<int>(bands.size()), [&](int band) {
    HWY_DYNAMIC_DISPATCH(splat_band)
    (bands[band], sharpness, mean, band * band_rows, std::min(side, (band + 1) * band_rows), displacement);
  });
}
}  // namespace riffle
#endif
