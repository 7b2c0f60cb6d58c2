#include "preview/patterns.hpp"

#include "core/noise.hpp"
#include "core/parallel.hpp"

namespace riffle::preview {

Nearest nearest_point(Random random, Vec2 at, int period) {
  Nearest nearest{};
  float first = 9;
  float second = 9;
  for (int y = floor_to_int(at.y) - 1; y <= floor_to_int(at.y) + 1; ++y) {
    for (int x = floor_to_int(at.x) - 1; x <= floor_to_int(at.x) + 1; ++x) {
      const std::uint32_t bits = random.bits(period > 0 ? wrap(x, period) : x, period > 0 ? wrap(y, period) : y);
      const auto part = [&](unsigned shift) { return static_cast<float>((bits >> shift) & 1023U) / 1024; };
      const Vec2 offset = at - Vec2{static_cast<float>(x) + part(0), static_cast<float>(y) + part(10)};
      const float squared = dot(offset, offset);
      second = std::min(second, std::max(first, squared));
      if (squared < first) std::tie(first, nearest) = std::pair(squared, Nearest{offset, 0, part(20)});
    }
  }
  nearest.gap = std::sqrt(second) - std::sqrt(first);
  return nearest;
}

Plane make_lace() {
  constexpr int side = 256;
  const Random random(11);
  Plane lace = generate(side, side, [&](int x, int y) {
    const Vec2 at{static_cast<float>(x) / side, static_cast<float>(y) / side};
    const auto cloud = [&](int stream, int period, int octaves) {
      return fractal_noise(random.stream(stream), at.x * static_cast<float>(period), at.y * static_cast<float>(period),
                           octaves, 0.62F, period);
    };
    const Vec2 warped = at + Vec2{cloud(0, 6, 3), cloud(1, 6, 3)} * 0.028F;
    const auto web = [&](int period) {
      return 1 - std::sqrt(nearest_point(random.stream(period), warped * static_cast<float>(period), period).gap);
    };
    return 1.1F * web(7) + 0.8F * web(19) + 0.36F * cloud(2, 4, 6);
  });
  double sum = 0;
  double squares = 0;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) sum += lace(x, y), squares += square(lace(x, y));
  }
  const double mean = sum / square(side);
  const double deviation = std::sqrt(squares / square(side) - square(mean));
  for_each_cell(side, side, [&](int x, int y) { lace(x, y) = static_cast<float>((lace(x, y) - mean) / deviation); });
  return lace;
}

}  // namespace riffle::preview
