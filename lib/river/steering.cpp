#include "river/steering.hpp"

#include <atomic>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/vector.hpp"
#include "geometry/curve.hpp"
#include "river/conserve.hpp"

namespace riffle::river {
namespace {

struct Pull {
  float weight;
  Vec2 heading;
};

struct Change {
  Image flow;
  Plane firmness;
  Grid<Pull> pulls;  // of one guide, and all zero between guides
};

/// Adds to `change`, and returns whether the guide touches water.
bool steer(const Guide& guide, const Sheet& sheet, Change& change) {
  std::vector<CurvePoint> knots;
  for (const Point& point : guide.points) knots.push_back({point});
  const std::vector<CurvePoint> curve =
      trace_curve(knots, [&](const CurvePoint& /*point*/) { return guide.radius / 3; });
  std::vector<Brush> brushes;
  for (std::size_t at = 1; at < curve.size(); ++at)
    brushes.push_back({curve[at - 1].position, curve[at].position, guide.radius});

  Grid<Pull>& pulls = change.pulls;
  const auto for_each_wet = [&](const auto& visit) {
    for_each_stroke(sheet.place, brushes, [&](std::size_t brush, int y, int first, int last) {
      for (int x = first; x < last; ++x) {
        if (sheet.depth(x, y) > 0) visit(brushes[brush], x, y);
      }
    });
  };
  for_each_wet([&](const Brush& brush, int x, int y) {
    const Nearest near = Stretch(brush.from, brush.to).nearest(sheet.place.centre(x, y));
    const float weight = smoothstep(1, 0.3F, static_cast<float>(near.distance / guide.radius));
    Pull& pull = pulls(x, y);
    pull = {std::max(pull.weight, weight),
            pull.heading + Vec2{static_cast<float>(near.tangent[0]), static_cast<float>(near.tangent[1])} * weight};
  });
  std::atomic<bool> touches = false;
  for_each_wet([&](const Brush& /*brush*/, int x, int y) {
    const auto [weight, heading] = std::exchange(pulls(x, y), {});
    if (weight <= 0) return;
    touches.store(true, std::memory_order_relaxed);
    const Vec2 flow{sheet.flow[0](x, y) + change.flow[0](x, y), sheet.flow[1](x, y) + change.flow[1](x, y)};
    const Vec2 wanted = heading * (static_cast<float>(guide.speed.value_or(length(flow))) / (length(heading) + 1e-20F));
    const Vec2 turn = (wanted - flow) * (weight * static_cast<float>(guide.strength));
    change.flow[0](x, y) += turn.x;
    change.flow[1](x, y) += turn.y;
    change.firmness(x, y) = std::max(change.firmness(x, y), weight * static_cast<float>(guide.strength));
  });
  return touches;
}

bool steer(const Vortex& vortex, const Sheet& sheet, Change& change) {
  std::atomic<bool> touches = false;
  const Brush disc{vortex.position, vortex.position, vortex.radius};
  for_each_stroke(sheet.place, {&disc, 1}, [&](std::size_t /*brush*/, int y, int first, int last) {
    for (int x = first; x < last; ++x) {
      if (sheet.depth(x, y) <= 0) continue;
      touches.store(true, std::memory_order_relaxed);
      const double east = (sheet.place.centre(x, y)[0] - vortex.position[0]) / vortex.radius;
      const double north = (sheet.place.centre(x, y)[1] - vortex.position[1]) / vortex.radius;
      // r (1 − r²)² peaks at r = 1/√5, with 16/25/√5.
      const double spin =
          vortex.speed * square(std::max(1 - square(east) - square(north), 0.0)) * 25 * std::sqrt(5) / 16;
      change.flow[0](x, y) -= static_cast<float>(spin * north);
      change.flow[1](x, y) += static_cast<float>(spin * east);
    }
  });
  return touches;
}

}  // namespace

void Guide::describe(Fields& fields) {
  fields.add("points", points, "East and north, in the direction of flow. A smooth curve runs through them.")
      .unit("m")
      .within(-farthest, farthest)
      .required();
  fields.add("radius", radius, "The pull fades to nothing this far from the curve.").unit("m").within(0.01, 1e4);
  fields.add("speed", speed, "Along the curve. By default the water keeps its own.").unit("m/s").within(0, 100);
  fields.add("strength", strength, "How much of the way the flow is turned.").within(0, 1);
  fields.demand(points.size() >= 2 && std::ranges::adjacent_find(points) == points.end(),
                "points needs two or more, each apart from the last");
}

void Vortex::describe(Fields& fields) {
  fields.add("position", position, "The centre, east and north.").unit("m").within(-farthest, farthest).required();
  fields.add("radius", radius, "The swirl ends here, and is fastest at 45% of it.").unit("m").within(0.01, 1e4);
  fields.add("speed", speed, "At its fastest: counter-clockwise seen from above, or clockwise if negative.")
      .unit("m/s")
      .within(-100, 100);
}

void Steering::describe(Fields& fields) {
  fields.add("guides", guides, "Curves that the flow is turned along.").at_most(1000);
  fields.add("vortices", vortices, "Swirls added to the flow.");
}

void Steering::apply(Sheet& sheet, std::vector<std::string>& notes) const {
  if (guides.empty() && vortices.empty()) return;
  const auto [origin, cell_size, width, height] = sheet.place;
  Change change{make_image(width, height, 2), Plane(width, height), Grid<Pull>(width, height)};
  const auto steer_by = [&](const auto& list, std::string_view name) {
    for (std::size_t index = 0; index < list.size(); ++index) {
      const std::string key = fmt::format("{}.{}", name, index);
      if (!under_key(key, [&] { return steer(list[index], sheet, change); }))
        notes.push_back(key + " touches no water; check where it lies");
    }
  };
  steer_by(guides, "guides");
  steer_by(vortices, "vortices");
  add_conserved(sheet, std::move(change.flow), change.firmness);
}

}  // namespace riffle::river
