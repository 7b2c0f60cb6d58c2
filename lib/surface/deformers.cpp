#include "surface/deformers.hpp"

#include "core/fail.hpp"

namespace riffle::surface {
namespace {

constexpr double most_offset_texels = 0x1p22;
constexpr double least_size = 1e-4;  // m
constexpr double most_size = 1e5;
constexpr float unbounded = 3e38F;

/// Converts one interaction's values, and names the one that is out of range.
class Localiser {
 public:
  Localiser(const char* kind, std::size_t index, const Vector3& origin) : kind_(kind), index_(index), origin_(origin) {}

  float operator()(const char* name, double value, double least, double most) const {
    if (!(value >= least && value <= most))
      fail_input("{} {}: its {} of {} is outside {} to {}", kind_, index_, name, value, least, most);
    return static_cast<float>(value);
  }

  Vec3 place(const char* name, const Vector3& world) const {
    const auto along = [&](int axis) {
      (*this)(name, world[axis], -1e9, 1e9);
      return static_cast<float>(world[axis] - origin_[axis]);
    };
    return {along(0), along(1), along(2)};
  }

  Vec2 place(const char* name, const Vector2& world) const {
    const Vec3 local = place(name, Vector3{world[0], world[1], 0});
    return {local.x, local.y};
  }

 private:
  const char* kind_;
  std::size_t index_;
  const Vector3& origin_;
};

LocalEffect localise(const Effect& effect, const Localiser& local) {
  return {local.place("centre", effect.centre), local("radius", effect.radius, least_size, most_size),
          local("amplitude", effect.amplitude, -1e3, 1e3), local("ring", effect.ring, 0, most_size),
          local("sharpness", effect.sharpness, 0, 4)};
}

LocalCapsule localise(const Capsule& capsule, const Localiser& local) {
  return {local.place("from", capsule.from),
          local.place("to", capsule.to),
          local("radius", capsule.radius, least_size, most_size),
          {local("velocity", capsule.velocity[0], -1e9, 1e9), local("velocity", capsule.velocity[1], -1e9, 1e9)}};
}

LocalHull localise(const Hull& hull, const Localiser& local) {
  local("heading", hull.heading, -1e9, 1e9);
  const auto slope = [&](const char* name, double degrees) {
    return static_cast<float>(std::tan(radians(local(name, degrees, -80, 80))));
  };
  const double heading = radians(hull.heading);
  return {local.place("keel", hull.keel),
          {static_cast<float>(std::cos(heading)), static_cast<float>(std::sin(heading))},
          {slope("pitch", hull.pitch), slope("roll", hull.roll)},
          local("length", hull.length, least_size, most_size),
          local("beam", hull.beam, least_size, most_size),
          local("bow", hull.bow, 0, hull.length),
          local("rise", hull.rise, 0, most_size),
          local("margin", hull.margin, 0, 1e9)};
}

Box reach_of(const LocalEffect& effect, float texel) {
  const float reach = effect.ring + effect.radius + texel;
  return {{effect.centre.x - reach, effect.centre.y - reach, -unbounded},
          {effect.centre.x + reach, effect.centre.y + reach, unbounded}};
}

Box reach_of(const LocalCapsule& capsule) {
  const float reach = capsule_reach * capsule.radius;
  const auto [a, b] = std::pair(capsule.from, capsule.to);
  return {{std::min(a.x, b.x) - reach, std::min(a.y, b.y) - reach, std::min(a.z, b.z) - reach},
          {std::max(a.x, b.x) + reach, std::max(a.y, b.y) + reach, std::max(a.z, b.z) + reach}};
}

Box reach_of(const LocalHull& hull) {
  const BowArc arc(hull);
  const float beyond = hull.margin + hull_skirt * hull.beam;
  // Widening a pointed bow lengthens it by more.
  const float along = std::max(
      hull.length / 2 + beyond,
      arc.centre.x + std::sqrt(std::max(square(arc.radius + beyond) - square(std::min(arc.centre.y, 0.0F)), 0.0F)));
  const float across = hull.beam / 2 + beyond;
  const float east = along * std::abs(hull.forward.x) + across * std::abs(hull.forward.y);
  const float north = along * std::abs(hull.forward.y) + across * std::abs(hull.forward.x);
  const float dip = along * std::abs(hull.slope.x) + across * std::abs(hull.slope.y);
  return {{hull.keel.x - east, hull.keel.y - north, hull.keel.z - dip},
          {hull.keel.x + east, hull.keel.y + north, unbounded}};
}

}  // namespace

BowArc::BowArc(const LocalHull& hull)
    : radius(2 * hull.bow > hull.beam ? square(hull.bow) / hull.beam + hull.beam / 4 : hull.bow),
      centre{hull.length / 2 - hull.bow, hull.beam / 2 - radius} {}

void Deformers::set(const Interactions& interactions, const Vector3& origin, double cell_size) {
  effects.clear();
  capsules.clear();
  hulls.clear();
  capsule_boxes.clear();
  hull_boxes.clear();
  offsets.width = 0;
  footprint_of_all = Box::nothing();
  for (const Effect& effect : interactions.effects)
    effects.push_back(localise(effect, {"effect", effects.size(), origin}));
  if (!effects.empty()) {
    place_offsets(interactions.offset_area, origin, static_cast<float>(cell_size));
    draw_effects(effects, offsets);
  }
  for (const LocalEffect& effect : effects) footprint_of_all = footprint_of_all.with(reach_of(effect, offsets.texel));
  for (const Capsule& capsule : interactions.capsules) {
    capsules.push_back(localise(capsule, {"capsule", capsules.size(), origin}));
    footprint_of_all = footprint_of_all.with(capsule_boxes.emplace_back(reach_of(capsules.back())));
  }
  for (const Hull& hull : interactions.hulls) {
    hulls.push_back(localise(hull, {"hull", hulls.size(), origin}));
    footprint_of_all = footprint_of_all.with(hull_boxes.emplace_back(reach_of(hulls.back())));
  }
}

void Deformers::place_offsets(const std::optional<OffsetArea>& area, const Vector3& origin, float cell_size) {
  if (area) {
    const Localiser local("offset area", 0, origin);
    offsets.origin = local.place("origin", area->origin);
    offsets.texel = local("texel", area->texel, least_size, most_size);
    offsets.range = local("range", area->range, least_size, most_size);
    offsets.height = static_cast<int>(local("height", area->height, 1, 8192));
    offsets.width = static_cast<int>(local("width", area->width, 1, 8192));
    return;
  }
  Box all = Box::nothing();
  for (const LocalEffect& effect : effects) all = all.with(reach_of(effect, 0));
  // Texels stay on the lattice of the maps' own, so that nothing swims as the area changes.
  for (offsets.texel = cell_size;; offsets.texel *= 2) {
    const auto first = [&](int axis) { return std::floor(all.low[axis] / offsets.texel) - (offset_fade + 1); };
    const auto count = [&](int axis) {
      return std::ceil(all.high[axis] / offsets.texel) - first(axis) + (offset_fade + 1);
    };
    if (count(0) * count(1) > most_offset_texels) continue;
    offsets.origin = Vec2{first(0), first(1)} * offsets.texel;
    offsets.width = std::max(static_cast<int>(count(0)), 1);
    offsets.height = std::max(static_cast<int>(count(1)), 1);
    offsets.range = 0;
    return;
  }
}

Box Deformers::grow(Box box, Touches* touches) const {
  if (!box.meets(footprint_of_all)) return box;
  const auto is_near = [&](const LocalEffect& effect) { return box.meets(reach_of(effect, offsets.texel)); };
  if (std::ranges::any_of(effects, is_near)) {
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] -= offsets.reach;
      box.high[axis] += offsets.reach;
    }
    if (touches != nullptr) touches->effects = true;
  }
  for (std::uint32_t index = 0; index < capsules.size(); ++index) {
    if (!box.meets(capsule_boxes[index])) continue;
    box.low[2] -= capsules[index].radius;
    box.high[2] += (capsule_swell + capsule_surge) * capsules[index].radius;
    if (touches != nullptr) touches->capsules.push_back(index);
  }
  for (std::uint32_t index = 0; index < hulls.size(); ++index) {
    if (!box.meets(hull_boxes[index])) continue;
    box.low[2] = std::min(box.low[2], hull_boxes[index].low[2]);
    if (touches != nullptr) touches->hulls.push_back(index);
  }
  return box;
}

}  // namespace riffle::surface
