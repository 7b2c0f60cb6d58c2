#include "river/splines.hpp"

#include "core/fail.hpp"
#include "core/math.hpp"

namespace riffle::river {
namespace {

constexpr double usual_speed = 0.9;  // m/s, over a section
constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

/// Fills each gap in one value from the knots that have it: in a straight line between two, and level past the last.
void fill_gaps(std::vector<CurvePoint>& knots, int value) {
  const auto is_known = [&](const CurvePoint& knot) { return !std::isnan(knot.values[value]); };
  for (auto gap = std::ranges::find_if_not(knots, is_known); gap != knots.end();) {
    const auto end = std::find_if(gap, knots.end(), is_known);
    if (gap == knots.begin() && end == knots.end()) return;
    const CurvePoint before = gap == knots.begin() ? *end : *(gap - 1);
    const CurvePoint after = end == knots.end() ? before : *end;
    for (; gap != end; ++gap) {
      const double along =
          after.distance > before.distance ? (gap->distance - before.distance) / (after.distance - before.distance) : 0;
      gap->values[value] = std::lerp(before.values[value], after.values[value], along);
    }
    gap = std::find_if_not(end, knots.end(), is_known);
  }
}

std::vector<CurvePoint> knots_of(const Spline& spline) {
  std::vector<CurvePoint> knots;
  for (const SplinePoint& point : spline.points) {
    const double width = point.width.value_or(spline.width);
    // Natural channels deepen more slowly than they widen.
    const double depth = point.depth.value_or(spline.depth.value_or(0.25 * std::cbrt(square(width))));
    knots.push_back(
        {point.position,
         {point.elevation.value_or(unknown), width / 2, depth},
         knots.empty() ? 0 : knots.back().distance + distance_between(knots.back().position, point.position)});
  }
  return knots;
}

std::vector<CurvePoint> trace(const std::vector<CurvePoint>& knots) {
  return trace_curve(knots, [](const CurvePoint& point) { return point.values[Channel::half_width] / 2.5; });
}

/// The point of `channel` whose water holds `position`, among those that `counts`.
template <class Counts>
const CurvePoint* water_at(const Channel& channel, Point position, const Counts& counts) {
  const CurvePoint* nearest = nullptr;
  double least = 1.05;
  for (const CurvePoint& point : channel.points) {
    const double out = distance_between(point.position, position) / point.values[Channel::half_width];
    if (out < least && counts(point)) std::tie(least, nearest) = std::pair(out, &point);
  }
  return nearest;
}

const CurvePoint* water_at(const Channel& channel, Point position) {
  return water_at(channel, position, [](const CurvePoint& /*point*/) { return true; });
}

/// Rivers before the tributaries and forks that take their levels from them, and otherwise as listed.
std::vector<std::size_t> in_order_of_levels(const std::vector<Spline>& splines) {
  std::vector<Channel> outlines;
  std::size_t points = 0;
  for (const Spline& spline : splines) {
    outlines.push_back(
        {under_key(fmt::format("splines.{}", outlines.size()), [&] { return trace(knots_of(spline)); })});
    if ((points += outlines.back().points.size()) > most_curve_points)
      fail_key("splines", "they are too long for their widths; together they would need over {} points",
               most_curve_points);
  }
  const auto ends_in = [&](std::size_t own, std::size_t other) {
    return water_at(outlines[other], splines[own].points.front().position) != nullptr ||
           water_at(outlines[other], splines[own].points.back().position) != nullptr;
  };
  std::vector<std::size_t> order;
  std::vector<bool> is_seen(splines.size());
  const std::function<void(std::size_t)> visit = [&](std::size_t own) {
    if (is_seen[own]) return;
    is_seen[own] = true;
    for (std::size_t other = 0; other < splines.size(); ++other) {
      if (!is_seen[other] && ends_in(own, other) && !ends_in(other, own)) visit(other);
    }
    order.push_back(own);
  };
  for (std::size_t index = 0; index < splines.size(); ++index) visit(index);
  return order;
}

/// Stated levels may waver, by less than the water's depth.
void require_downhill(const std::vector<CurvePoint>& knots) {
  double lowest = highest;
  for (std::size_t index = 0; index < knots.size(); ++index) {
    const auto [level, half_width, depth] = knots[index].values;
    if (level > lowest + depth)
      fail_input("its water would run uphill, from {:.6g} m to {:.6g} m at point {}", lowest, level, index);
    lowest = std::min(lowest, level);
  }
}

void find_levels(std::vector<CurvePoint>& knots, const std::vector<Channel>& traced, const GroundProbe& ground) {
  for (CurvePoint* end : {&knots.front(), &knots.back()}) {
    for (const Channel& other : traced) {
      const CurvePoint* joined = water_at(other, end->position);
      if (joined != nullptr && std::isnan(end->values[Channel::level]))
        end->values[Channel::level] = joined->values[Channel::level];
    }
  }
  const bool is_closed = knots.front().position == knots.back().position;
  // Between two stated elevations the water runs evenly, whatever the ground does.
  const auto is_stated = [](const CurvePoint& knot) { return !std::isnan(knot.values[Channel::level]); };
  const auto first = std::ranges::find_if(knots, is_stated);
  const auto last = std::find_if(knots.rbegin(), knots.rend(), is_stated).base();
  const double floor = first == knots.end() ? -highest : first->values[Channel::level];
  double ceiling = highest;
  for (auto knot = knots.begin(); knot != knots.end(); ++knot) {
    double& level = knot->values[Channel::level];
    const std::optional<double> under = knot < first || knot >= last ? ground(knot->position) : std::nullopt;
    if (under)
      level =
          std::max(std::min(*under - 0.25 * knot->values[Channel::depth], ceiling), knot < first ? floor : -highest);
    if (!std::isnan(level)) ceiling = level;
  }
  fill_gaps(knots, Channel::level);
  const double source = knots.front().values[Channel::level];
  const double mouth = knots.back().values[Channel::level];
  if (std::isnan(source)) fail_input("no point has an elevation or lies on the terrain; give one an elevation");
  if (is_closed && first == knots.end()) {
    for (CurvePoint& knot : knots) knot.values[Channel::level] = mouth;
  }
  if (mouth > source + 0.01)
    fail_input("its water would run uphill, from {:.6g} m to {:.6g} m; list the points from source to mouth", source,
               mouth);
  if (!is_closed) require_downhill(knots);
}

/// An end is joined where other water comes to it, or for a last point goes on from it.
void find_ends(std::vector<Channel>& channels) {
  for (Channel& channel : channels) {
    channel.is_head = channel.is_mouth = true;
    const double length = channel.points.back().distance;
    for (const Channel& other : channels) {
      // A channel meets itself only after a way round.
      const auto margin = [&](const CurvePoint& point) {
        return (&other == &channel ? 5 : 0.5) * point.values[Channel::half_width];
      };
      const auto joins = [&](const CurvePoint& end, const auto& room) {
        const CurvePoint* point = water_at(other, end.position, [&](const CurvePoint& at) {
          return &other != &channel || room(at, length) > margin(at);
        });
        return point != nullptr && room(*point, other.points.back().distance) > margin(*point);
      };
      if (joins(channel.points.front(), [](const CurvePoint& at, double /*length*/) { return at.distance; }))
        channel.is_head = false;
      if (joins(channel.points.back(), [](const CurvePoint& at, double whole) { return whole - at.distance; }))
        channel.is_mouth = false;
    }
  }
}

}  // namespace

void SplinePoint::describe(Fields& fields) {
  fields.add("position", position, "East and north.").unit("m").within(-farthest, farthest).required();
  fields
      .add("elevation", elevation,
           "Of the water's surface. By default between those stated, or that of the water that it joins, or just under "
           "the ground.")
      .unit("m")
      .within(-highest, highest);
  fields.add("width", width, "From bank to bank. By default the spline's.").unit("m").within(0.05, 1e4);
  fields.add("depth", depth, "In mid-stream. By default the spline's.").unit("m").within(0.01, 1000);
}

void Spline::describe(Fields& fields) {
  fields.add("points", points, "From source to mouth. Ending on the first point makes a loop.").required();
  fields.add("width", width, "Of points that state none.").unit("m").within(0.05, 1e4);
  fields.add("depth", depth, "Of points that state none. By default it suits the width.").unit("m").within(0.01, 1000);
  fields
      .add("discharge", discharge,
           "What a source brings; for a fork, the share that it aims for. By default a speed of 0.9 m/s.")
      .unit("m³/s")
      .within(0, 1e6);
  fields.add(
      "levees", levees,
      "Whether it raises banks where the ground lies below its water. By default only where the water is drawn.");
  fields.demand(points.size() >= 2 && std::ranges::adjacent_find(points, {}, &SplinePoint::position) == points.end(),
                "points needs two or more, each apart from the last");
}

std::vector<Channel> trace_channels(const std::vector<Spline>& splines, const GroundProbe& ground) {
  std::vector<Channel> channels(splines.size());
  for (const std::size_t index : in_order_of_levels(splines)) {
    std::vector<CurvePoint> knots = knots_of(splines[index]);
    under_key(fmt::format("splines.{}", index), [&] { find_levels(knots, channels, ground); });
    channels[index].points = trace(knots);
  }
  find_ends(channels);
  double speed = usual_speed;
  for (std::size_t index = 0; index < channels.size(); ++index) {
    Channel& channel = channels[index];
    const double area = Channel::area_at(channel.points.front());
    channel.has_levees = splines[index].levees.value_or(true);
    channel.discharge = splines[index].discharge.value_or(speed * area);
    // The rest run as fast as the first does.
    if (index == 0) speed = channel.discharge / area;
  }
  return channels;
}

double total_discharge(const std::vector<Channel>& channels) {
  double total = 0;
  for (const Channel& channel : channels) total += channel.is_head ? channel.discharge : 0;
  return total > 0 ? total : channels.front().discharge;
}

}  // namespace riffle::river
