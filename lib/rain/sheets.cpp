#include "rain/sheets.hpp"

#include "core/parallel.hpp"
#include "recipe/fields.hpp"

namespace riffle::rain {
namespace {

/// Adds `amount` around a point, wrapping. Texel centres are at whole numbers.
void deposit(Plane& plane, Vec2 at, float amount) {
  const int column = floor_to_int(at.x);
  const int row = floor_to_int(at.y);
  const Vec2 past = at - Vec2{static_cast<float>(column), static_cast<float>(row)};
  const auto both = [](int first, int size) {
    const int wrapped = first >= 0 && first < size ? first : wrap(first, size);
    return std::pair(wrapped, wrapped + 1 < size ? wrapped + 1 : 0);
  };
  const auto [west, east] = both(column, plane.width());
  const auto [south, north] = both(row, plane.height());
  plane(west, south) += amount * (1 - past.x) * (1 - past.y);
  plane(east, south) += amount * past.x * (1 - past.y);
  plane(west, north) += amount * (1 - past.x) * past.y;
  plane(east, north) += amount * past.x * past.y;
}

/// Fades the strip past a tile's far edge into the strip at its near one.
template <class Read>
float overlapped(int at, int side, const Read& read) {
  const int strip = side - tiling_side(side);
  if (at >= strip) return read(at);
  return mix(read(at + tiling_side(side)), read(at), (static_cast<float>(at) + 0.5F) / static_cast<float>(strip));
}

}  // namespace

void SheetSettings::describe(Fields& fields) {
  fields.add("size", size, "The width and height of the slab of rain that a tile shows.").unit("m").within(0.5, 100);
  fields.add("depth", depth, "The slab's thickness.").unit("m").within(0.01, 100);
  fields.add("resolution", resolution, "Texels along one side.").within(8, 4096);
  fields.add("budget", budget, "The most drops to draw. The largest are drawn.").within(1, 200'000);
}

RenderedSheet::RenderedSheet(const SheetSettings& settings, const Weather& weather, double exposure, Random random)
    : settings_(settings), exposure_(static_cast<float>(exposure)) {
  const Selection selection =
      select_drops(DropSizes::in_air(weather.rain_rate), square(settings.size) * settings.depth, settings.budget);
  const auto side = static_cast<float>(settings.size);
  drops_ = make_drops(weather, selection, {side, static_cast<float>(settings.depth), side}, random);
}

Plane RenderedSheet::frame(const Loop& loop, int frame) const {
  Plane sheet(settings_.resolution, settings_.resolution);
  const auto per_metre = static_cast<float>(settings_.resolution / settings_.size);
  for (const RainDrop& drop : drops_) {
    const float life = fraction(drop.phase + loop.phase(frame));
    const auto wound = [&](int axis) {
      const double metres = drop.start[axis] + drop.velocity[axis] * loop.seconds * life;
      return static_cast<float>(fraction(metres / settings_.size) * settings_.resolution);
    };
    const Vec2 head{wound(0), wound(2)};
    const Vec2 trail = Vec2{drop.velocity[0], drop.velocity[2]} * (-exposure_ * per_metre);
    const int steps = 1 + static_cast<int>(2 * length(trail));
    const float area = std::numbers::pi_v<float> / 4 * square(drop.diameter * per_metre);
    const float amount = area * saturate(20 * std::min(life, 1 - life)) / static_cast<float>(steps);
    for (int step = 0; step < steps; ++step)
      deposit(sheet, head + trail * (static_cast<float>(step) / static_cast<float>(steps)), amount);
  }
  return sheet;
}

Vec2 RenderedSheet::scroll() const {
  Vec2 sum;
  for (const RainDrop& drop : drops_) sum = sum + Vec2{drop.velocity[0], -drop.velocity[2]};
  return sum * static_cast<float>(1 / (settings_.size * static_cast<double>(drops_.size())));
}

Image extract_sheets(const Image& footage) {
  const int width = footage[0].width();
  const int height = footage[0].height();
  const Plane background = generate(width, height, [&](int x, int y) {
    std::vector<float> values;
    values.reserve(footage.size());
    for (const Plane& frame : footage) values.push_back(frame(x, y));
    return quantile(std::move(values), 0.5);
  });
  Image sheets;
  for (const Plane& frame : footage) {
    sheets.push_back(generate(tiling_side(width), tiling_side(height), [&](int x, int y) {
      return overlapped(y, height, [&](int row) {
        return overlapped(x, width,
                          [&](int column) { return std::max(frame(column, row) - background(column, row), 0.0F); });
      });
    }));
  }
  return sheets;
}

}  // namespace riffle::rain
