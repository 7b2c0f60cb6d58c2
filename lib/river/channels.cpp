#include "river/channels.hpp"

#include "core/fail.hpp"
#include "core/filters.hpp"
#include "core/noise.hpp"
#include "core/parallel.hpp"
#include "core/vector.hpp"
#include "geometry/transform.hpp"
#include "river/crossings.hpp"

namespace riffle::river {
namespace {

constexpr float freeboard = 0.35F;  // of a bank above the water, in depths
constexpr float crest = 0.6F;       // a levee's width, in half widths

/// Drawn water does not speed up as it falls, so a steep surface alone must make it white.
Plane churn_of_falls(const Sheet& sheet) {
  Plane churn(sheet.place.width, sheet.place.height);
  for_each_cell(churn.width(), churn.height(), [&](int x, int y) {
    if (!sheet.is_wet(x, y)) return;
    const auto height = [&](int i, int j) { return sheet.is_wet(i, j) ? sheet.height(i, j) : sheet.height(x, y); };
    const float fall = length(Vec2{height(x + 1, y) - height(x - 1, y), height(x, y + 1) - height(x, y - 1)});
    churn(x, y) = 3 * smoothstep(0.08F, 0.6F, fall / static_cast<float>(2 * sheet.place.cell_size));
  });
  return churn;
}

/// The lesser, rounded off where the two are within `softness`.
float soft_min(float a, float b, float softness) {
  return std::min(a, b) - square(std::max(softness - std::abs(a - b), 0.0F)) / (4 * softness);
}

/// The least and greatest level near the stretch from point `at`. By the curve's ends there is no bound.
std::pair<double, double> levels_near(const std::vector<CurvePoint>& points, std::size_t at) {
  constexpr std::size_t reach = 6;
  if (at < reach || at + reach + 1 >= points.size()) return {-highest, highest};
  const auto level = [](const CurvePoint& point) { return point.values[Channel::level]; };
  const auto [low, high] = std::ranges::minmax(std::span(points).subspan(at - reach, 2 * reach + 2), {}, level);
  return {level(low), level(high)};
}

std::string key_of(std::size_t channel) { return fmt::format("splines.{}", channel); }

}  // namespace

/// What the stretches near one cell say of it. Each counts by a steep power of its nearness, so values follow the
/// nearest and stay smooth inside bends and where channels meet.
struct Channels::Blend {
  float weight;
  float level;
  float depth;
  float half_width;
  Vec2 discharge;   // m³/s over the half width and the depth to the 5/3
  float closeness;  // 1 / (1 + the least distance in half widths)
  float sway;       // 1 where the ground gives way to the channel, and 0 where it is left alone
  std::size_t nearest;

  [[nodiscard]] float out() const { return 1 / closeness - 1; }
};

Channels::Channels(std::vector<Channel> channels, double bank_slope, const GroundProbe& ground)
    : channels_(std::move(channels)), bank_slope_(bank_slope) {
  for (std::size_t index = 0; index < channels_.size(); ++index) {
    const std::vector<CurvePoint>& points = channels_[index].points;
    for (std::size_t at = 0; at + 1 < points.size(); ++at) {
      const auto [level, half_width, depth] = points[at].values;
      const double step = std::abs(ground(points[at].position).value_or(level) - level);
      const double banks = std::min(1.8 * (step + depth) / bank_slope, 40 * half_width);
      brushes_.push_back({points[at].position, points[at + 1].position, (1.4 + crest) * half_width + banks});
      stretches_.emplace_back(index, at);
    }
  }
}

double Channels::lowest_bed() const {
  double lowest = highest;
  for (const Channel& channel : channels_) {
    for (const CurvePoint& point : channel.points)
      lowest = std::min(lowest, point.values[Channel::level] - point.values[Channel::depth]);
  }
  return lowest;
}

double Channels::narrowest() const {
  double least = farthest;
  for (const Channel& channel : channels_) {
    for (const CurvePoint& point : channel.points) least = std::min(least, 2 * point.values[Channel::half_width]);
  }
  return least;
}

Placement Channels::surround(std::optional<double> cell_size) const {
  Bounds bounds;
  for (const Brush& brush : brushes_) {
    const Point ahead = Stretch(brush.from, brush.to).nearest(brush.from).tangent;
    for (const Point& at : {brush.from, brush.to}) {
      for (const double side : {-brush.reach, brush.reach})
        bounds.add(Triple{at[0] - side * ahead[1], at[1] + side * ahead[0], 0});
    }
  }
  // A power of two, with 16 to 32 cells across the narrowest water, unless that makes a very large map.
  const double suited = std::max(narrowest() / 32, std::sqrt(bounds.size(0) * bounds.size(1)) / 4096);
  const double cell = cell_size.value_or(std::exp2(std::ceil(std::log2(suited))));
  const auto line = [&](const Triple& corner, int axis) { return std::round(corner[axis] / cell); };
  const auto cells = [&](int axis) {
    return static_cast<int>(std::clamp(line(bounds.high, axis) - line(bounds.low, axis), 1.0, 2e9));
  };
  return {{line(bounds.low, 0) * cell, line(bounds.low, 1) * cell}, cell, cells(0), cells(1)};
}

Grid<Channels::Blend> Channels::blend(const Placement& place, double datum, bool with_banks) const {
  std::vector<Brush> brushes = brushes_;
  for (std::size_t index = 0; !with_banks && index < brushes.size(); ++index)
    brushes[index].reach =
        2 * channels_[stretches_[index].first].points[stretches_[index].second].values[Channel::half_width];

  Grid<Blend> blends(place.width, place.height);
  for_each_stroke(place, brushes, [&](std::size_t index, int y, int first, int last) {
    const Channel& channel = channels_[stretches_[index].first];
    const auto& from = channel.points[stretches_[index].second].values;
    const auto& to = channel.points[stretches_[index].second + 1].values;
    const Stretch stretch(brushes[index].from, brushes[index].to);
    const auto reach = static_cast<float>(brushes[index].reach);
    const auto [least, most] = levels_near(channel.points, stretches_[index].second);
    const auto carried =
        static_cast<float>(channel.discharge / from[Channel::half_width] / std::pow(from[Channel::depth], 5.0 / 3));
    for (int x = first; x < last; ++x) {
      const auto [along, distance, tangent] = stretch.nearest(place.centre(x, y));
      const auto at = [&](int value, double t) { return from[value] + (to[value] - from[value]) * t; };
      const double within = std::clamp(along, 0.0, 1.0);
      const auto half_width = static_cast<float>(at(Channel::half_width, within));
      const float out = static_cast<float>(distance) / half_width;
      const float sway = smoothstep(reach, 0.6F * reach, static_cast<float>(distance));
      const float spread = 1 / (square(out) + 0.15F);
      const float weight = (sway + 1e-6F) * static_cast<float>(stretch.length()) * spread * spread * spread;
      Blend& here = blends(x, y);
      const float share = weight / (here.weight += weight);
      // The level goes on in a straight line past each stretch, or an even slope would come out in steps. A waterfall's
      // line stops at its brink and its foot.
      const double level = std::clamp(at(Channel::level, std::clamp(along, -3.0, 4.0)), least, most);
      here.level = mix(here.level, static_cast<float>(level - datum), share);
      here.depth = mix(here.depth, static_cast<float>(at(Channel::depth, within)), share);
      here.half_width = mix(here.half_width, half_width, share);
      here.discharge =
          mix(here.discharge, Vec2{static_cast<float>(tangent[0]), static_cast<float>(tangent[1])} * carried, share);
      here.sway = std::max(here.sway, sway);
      if (1 / (1 + out) > here.closeness) std::tie(here.closeness, here.nearest) = std::pair(1 / (1 + out), index);
    }
  });
  return blends;
}

Plane Channels::make_ground(const Placement& place, double datum) const {
  const Grid<Blend> blends = blend(place, datum, false);
  Image fields = image_of(generate(place.width, place.height, [&](int x, int y) { return blends(x, y).level; }),
                          generate(place.width, place.height, [&](int x, int y) { return blends(x, y).depth; }));
  extend(fields, generate(place.width, place.height, [&](int x, int y) { return blends(x, y).closeness - 0.5F; }));
  const auto per_cell = static_cast<float>(place.cell_size / (1.5 * narrowest()));
  return generate(place.width, place.height, [&](int x, int y) {
    const float swell = fractal_noise(Random(0), static_cast<float>(x) * per_cell, static_cast<float>(y) * per_cell, 3);
    return to_level(fields[0](x, y) + fields[1](x, y) * (freeboard + 0.3F + 0.2F * swell));
  });
}

void Channels::carve(const Placement& place, double datum, Plane& ground) const {
  const Grid<Blend> blends = blend(place, datum, true);
  const auto slope = static_cast<float>(bank_slope_);
  for_each_cell(place.width, place.height, [&](int x, int y) {
    const Blend& here = blends(x, y);
    if (here.sway <= 0 || is_wall(ground(x, y))) return;
    const float ashore = (here.out() - 1) * here.half_width;
    const float bank = here.level + ashore * slope;
    const float lip = freeboard * here.depth;
    const float levee = here.level + lip - std::max(ashore - lip / slope - crest * here.half_width, 0.0F) * slope;
    const float carved = ashore < 0 ? here.level - here.depth * (1 - square(here.out()))
                                    : soft_min(std::max(ground(x, y), levee), bank, lip);
    const float shaped = to_level(ashore < 0 ? carved : mix(ground(x, y), carved, here.sway));
    ground(x, y) = channels_[stretches_[here.nearest].first].has_levees ? shaped : std::min(shaped, ground(x, y));
  });
}

/// A channel's water is fixed where it starts or comes onto the map, and open where it ends or leaves.
std::vector<Role> Channels::roles_on(const Placement& place) const {
  const auto is_whole = [&](std::size_t index) {
    const auto [channel, at] = stretches_[index];
    const Point middle = brushes_[index].from;
    const Point ahead = Stretch(middle, brushes_[index].to).nearest(middle).tangent;
    const double side = channels_[channel].points[at].values[Channel::half_width];
    return place.contains({middle[0] - side * ahead[1], middle[1] + side * ahead[0]}) &&
           place.contains({middle[0] + side * ahead[1], middle[1] - side * ahead[0]});
  };
  std::vector<Role> roles(brushes_.size());
  for (std::size_t first = 0; first < roles.size();) {
    const Channel& channel = channels_[stretches_[first].first];
    const std::size_t last = first + channel.points.size() - 2;
    std::size_t entry = first;
    std::size_t exit = last;
    while (entry < last && !is_whole(entry)) ++entry;
    while (exit > entry && !is_whole(exit)) --exit;
    if (entry == exit) std::tie(entry, exit) = std::pair(first, last);
    // Each end's zone is at least two cells long, so that no flow slips past it.
    const auto distance = [&](std::size_t index) { return channel.points[index - first].distance; };
    for (std::size_t index = first; index <= last; ++index) {
      if ((channel.is_mouth || exit < last) && distance(index + 1) > distance(exit + 1) - 2 * place.cell_size)
        roles[index] = Role::open;
      if ((channel.is_head || channel.is_loop() || entry > first) &&
          distance(index) < distance(entry) + 2 * place.cell_size)
        roles[index] = Role::fixed;
    }
    first = last + 1;
  }
  return roles;
}

void Channels::require_resolved(const Placement& place) const {
  constexpr double fewest_cells = 1.5;  // across, or a diagonal channel falls apart
  for (const auto& [channel, at] : stretches_) {
    const CurvePoint& point = channels_[channel].points[at];
    const double width = 2 * point.values[Channel::half_width];
    if (width >= fewest_cells * place.cell_size || !place.contains(point.position)) continue;
    fail_key(
        key_of(channel),
        "it is {:.3g} m wide at [{:.1f}, {:.1f}], which cells of {:.3g} m cannot hold; widen it, or lower cell_size",
        width, point.position[0], point.position[1], place.cell_size);
  }
}

void Channels::require_wet_heads(const Sheet& sheet, const Grid<Blend>& blends, const std::vector<Role>& roles) const {
  std::vector<std::array<int, 2>> heads(channels_.size());  // cells that are dry, and wet
  for (int y = 0; y < sheet.place.height; ++y) {
    for (int x = 0; x < sheet.place.width; ++x) {
      const Blend& here = blends(x, y);
      if (here.weight > 0 && here.out() < 0.7F && roles[here.nearest] == Role::fixed)
        ++heads[stretches_[here.nearest].first][sheet.is_wet(x, y) ? 1 : 0];
    }
  }
  for (std::size_t channel = 0; channel < heads.size(); ++channel) {
    if (heads[channel][0] > 3 * heads[channel][1] && channels_[channel].discharge > 0)
      fail_key(key_of(channel), "its water starts under an obstacle or the ground, so none would flow; move its start");
  }
}

void Channels::require_way_out(const ClosedWater& water, const Grid<Blend>& blends) const {
  const auto stretch_at = [&](Cell cell) { return blends(cell.x, cell.y).nearest; };
  const auto is_loop = [&](Cell cell) { return channels_[stretches_[stretch_at(cell)].first].is_loop(); };
  // A loop is a pond, and may take in a stream.
  if (water.inflow > 0 && std::ranges::any_of(water.cells, is_loop)) return;
  const auto [first, last] = std::ranges::minmax(water.cells, {}, stretch_at);
  const std::size_t end = stretch_at(water.inflow > 0 ? last : first);
  const std::size_t channel = stretches_[end].first;
  if (std::abs(water.inflow) <= 0.3 * channels_[channel].discharge + 1e-4) return;
  fail_key(
      key_of(channel),
      "its water cannot get past [{:.1f}, {:.1f}]: an obstacle or the ground blocks the channel, or it ends in its "
      "own water. Leave a gap, or give sources, so that the solve finds the way over",
      brushes_[end].from[0], brushes_[end].from[1]);
}

Sheet Channels::draw(const Placement& place, double datum, const Plane& bed) const {
  // Manning's law gives a parabola's discharge per width as this × Q (h / depth)^(5/3) / half width.
  constexpr float section_factor = 0.8794F;
  require_resolved(place);
  require_level_crossings(channels_, place);
  const Grid<Blend> blends = blend(place, datum, false);
  const std::vector<Role> roles = roles_on(place);
  Sheet sheet(place);
  for_each_cell(place.width, place.height, [&](int x, int y) {
    const Blend& here = blends(x, y);
    if (here.weight <= 0 || here.out() >= 1 || here.level <= bed(x, y)) return;
    const float depth = sheet.depth(x, y) = here.level - bed(x, y);
    sheet.height(x, y) = here.level;
    // The discharge is that of the stated section, whatever bed lies under it; shallows only shed some of it.
    const float stated = here.depth * (1 - square(here.out()));
    const Vec2 velocity =
        here.discharge * (section_factor * std::cbrt(square(stated)) * stated / std::max(depth, stated));
    sheet.flow[0](x, y) = velocity.x;
    sheet.flow[1](x, y) = velocity.y;
    sheet.roles(x, y) = roles[here.nearest];
  });
  sheet.churn = churn_of_falls(sheet);
  if (range_of(sheet.depth).high > 0) require_wet_heads(sheet, blends, roles);
  for (const ClosedWater& water : conserve(sheet)) require_way_out(water, blends);
  if (std::ranges::none_of(channels_, &Channel::is_loop)) return sheet;
  // A loop's fixed zone has set its discharge, but may take in a little more than it gives.
  for_each_cell(place.width, place.height, [&](int x, int y) {
    if (sheet.is_wet(x, y) && channels_[stretches_[blends(x, y).nearest].first].is_loop())
      sheet.roles(x, y) = Role::inner;
  });
  conserve(sheet);
  return sheet;
}

}  // namespace riffle::river
