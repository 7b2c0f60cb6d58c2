#pragma once

#include <functional>
#include <riffle/surface.hpp>
#include <vector>

#include "core/placement.hpp"
#include "recipe/fields.hpp"

// A recipe's `interactions`. Values run straight from key to key, and hold before the first and after the last.
namespace riffle::surface {

struct EffectKey {
  double time = 0;
  Point position{};
  double radius = 1;
  double amplitude = 0.1;
  double ring = 0;

  void describe(Fields& fields);
};

struct KeyedEffect {
  std::vector<EffectKey> keys;
  double sharpness = 0.5;

  void describe(Fields& fields);
};

struct KeyedSplash {
  double time = 0;
  Point position{};
  double radius = 0.5;
  double amplitude = 0.15;
  double spread = 3;
  double lifetime = 2;
  Point drift{};

  void describe(Fields& fields);
};

struct CapsuleKey {
  double time = 0;
  Vector3 from{};
  std::optional<Vector3> to;

  void describe(Fields& fields);
};

struct KeyedCapsule {
  std::vector<CapsuleKey> keys;
  double radius = 0.5;
  double wake = 0;

  void describe(Fields& fields);
};

struct HullKey {
  double time = 0;
  Point position{};
  double draft = 0.25;
  double heading = 0;
  double pitch = 0;
  double roll = 0;

  void describe(Fields& fields);
};

struct KeyedHull {
  std::vector<HullKey> keys;
  double length = 4;
  double beam = 1.5;
  std::optional<double> bow;
  double rise = 0.4;
  double wake = 0;

  void describe(Fields& fields);
};

/// Interactions that own their lists.
struct Poses {
  std::vector<Effect> effects;
  std::vector<Capsule> capsules;
  std::vector<Hull> hulls;

  void clear();
  [[nodiscard]] Interactions view() const { return {effects, capsules, hulls}; }
};

/// The water that keyframes play on.
struct Setting {
  double seconds = 1;  // of the loop
  double tile = 0;     // the size at which open water repeats; 0 for a river
  std::function<double(Point)> level = [](Point /*position*/) { return 0.0; };  // the surface's elevation at rest
};

struct Keyframes {
  std::vector<KeyedEffect> effects;
  std::vector<KeyedSplash> splashes;
  std::vector<KeyedCapsule> capsules;
  std::vector<KeyedHull> hulls;

  void describe(Fields& fields);

  [[nodiscard]] bool empty() const { return effects.empty() && splashes.empty() && capsules.empty() && hulls.empty(); }
  /// Refuses a key or a splash that the loop never reaches, and on a river's `map` anything that stays off it.
  void require_within(double seconds, const Placement* map) const;
  /// Whether everything ends as it began, or in open water whole tiles away.
  [[nodiscard]] bool loops(const Setting& setting) const;
  /// Appends what acts at `time`, which is within the loop.
  void pose(double time, const Setting& setting, Poses& poses) const;
};

}  // namespace riffle::surface
