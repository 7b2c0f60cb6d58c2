// Each cell of a grid holds one spot. Rows slide by a random amount and centres stray within their cells, which hides
// the grid. A spot reaches halfway to its nearest neighbour, so none overlap, and any texel can be worked out from the
// cells around it alone: a shader can make the same map.
#include "rain/spots.hpp"

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/vector.hpp"

namespace riffle::rain {
namespace {

constexpr float stray = 0.3F;          // cells, each way
constexpr float farthest_seen = 1.2F;  // cells; no centre outside the 3 × 3 around a point is nearer
constexpr float clearance_texels = 1;  // taken off each radius

class Lattice {
 public:
  explicit Lattice(const SpotPattern& pattern) : random_(pattern.seed), across_(pattern.across) {}

  [[nodiscard]] Vec2 centre(int column, int row) const {
    const std::uint32_t bits = random_.bits(wrap(column, across_), wrap(row, across_));
    const Vec2 shift{static_cast<float>(bits & 0xffffU) * 0x1p-15F - 1, static_cast<float>(bits >> 16U) * 0x1p-15F - 1};
    return Vec2{static_cast<float>(column) + 0.5F + slide(row), static_cast<float>(row) + 0.5F} + shift * stray;
  }

  [[nodiscard]] float start(int column, int row) const { return random_.stream(1).uniform(row * across_ + column); }

  /// Calls `visit(column, row)` for the nine cells around a point.
  template <class Visit>
  void around(Vec2 point, const Visit& visit) const {
    for (int row = floor_to_int(point.y) - 1; row <= floor_to_int(point.y) + 1; ++row) {
      const int middle = floor_to_int(point.x - slide(row));
      for (int column = middle - 1; column <= middle + 1; ++column) visit(column, row);
    }
  }

  [[nodiscard]] float spacing(int column, int row) const {
    const Vec2 own = centre(column, row);
    float nearest = farthest_seen;
    around(own, [&](int i, int j) {
      if (i != column || j != row) nearest = std::min(nearest, length(centre(i, j) - own));
    });
    return nearest;
  }

 private:
  [[nodiscard]] float slide(int row) const { return random_.stream(2).uniform(wrap(row, across_)); }

  Random random_;
  int across_;
};

struct Spot {
  Vec2 centre;
  float radius;
  float start;
};

}  // namespace

Image make_spots(const SpotPattern& pattern) {
  const Lattice lattice(pattern);
  const int across = pattern.across;
  const float texel = static_cast<float>(across) / static_cast<float>(pattern.resolution);
  constexpr int margin = 2;  // of cells, which the tile's edges can see
  const Grid<Spot> spots = generate(across + 2 * margin, across + 2 * margin, [&](int x, int y) {
    const int column = wrap(x - margin, across);
    const int row = wrap(y - margin, across);
    return Spot{lattice.centre(x - margin, y - margin), lattice.spacing(column, row) / 2 - clearance_texels * texel,
                lattice.start(column, row)};
  });

  Image map = make_image(pattern.resolution, pattern.resolution, 4);
  for_each_cell(pattern.resolution, pattern.resolution, [&](int x, int y) {
    const Vec2 point = Vec2{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F} * texel;
    Spot nearest{};
    float least_gap = 1e9F;
    lattice.around(point, [&](int column, int row) {
      const Spot& spot = spots(column + margin, row + margin);
      const float gap = length(point - spot.centre) - spot.radius;
      if (gap >= least_gap) return;
      least_gap = gap;
      nearest = spot;
    });
    const Vec2 offset = point - nearest.centre;
    const float distance = std::max(length(offset), 1e-9F);
    map[0](x, y) = saturate(1 - distance / nearest.radius);
    map[1](x, y) = 0.5F + 0.5F * offset.x / distance;
    map[2](x, y) = 0.5F + 0.5F * offset.y / distance;
    map[3](x, y) = nearest.start;
  });
  return map;
}

}  // namespace riffle::rain
