#include "surface/keyframes.hpp"

#include "core/fail.hpp"
#include "core/math.hpp"

namespace riffle::surface {
namespace {

constexpr std::size_t most_of_a_kind = 256;
constexpr double longest_loop = 1e5;  // s

/// A key's numbers, which start with its place east and north.
using Values = std::array<double, 6>;

Values values_of(const EffectKey& key) {
  return {key.position[0], key.position[1], key.radius, key.amplitude, key.ring};
}

Values values_of(const HullKey& key) {
  return {key.position[0], key.position[1], key.draft, key.heading, key.pitch, key.roll};
}

/// The middle, and from there to one end.
Values values_of(const CapsuleKey& key) {
  Values values{};
  for (int axis = 0; axis < 3; ++axis) {
    values[3 + axis] = (key.to.value_or(key.from)[axis] - key.from[axis]) / 2;
    values[axis] = key.from[axis] + values[3 + axis];
  }
  return values;
}

template <class Key>
class Track {
 public:
  Track(const std::vector<Key>& keys, const Setting& setting) : keys_(keys), seconds_(setting.seconds) {
    const Values first = values_of(keys.front());
    const Values last = values_of(keys.back());
    for (std::size_t index = 0; index < lap_.size(); ++index) {
      lap_[index] = last[index] - first[index];
      const double period = index < 2 ? setting.tile : std::is_same_v<Key, HullKey> && index == 3 ? 360 : 0;
      if (std::abs(period > 0 ? std::remainder(lap_[index], period) : lap_[index]) > 1e-6) loops_ = false;
    }
  }

  [[nodiscard]] bool loops() const { return loops_; }

  /// At any time: a track that loops goes round again.
  [[nodiscard]] Values at(double time) const {
    const double laps = loops_ ? std::floor(time / seconds_) : 0;
    time -= laps * seconds_;
    const auto next = std::ranges::upper_bound(keys_, time, {}, &Key::time);
    const Key& before = next == keys_.begin() ? *next : *(next - 1);
    const Key& after = next == keys_.end() ? before : *next;
    const double share = &before == &after ? 0 : (time - before.time) / (after.time - before.time);
    Values values = values_of(before);
    const Values target = values_of(after);
    for (std::size_t index = 0; index < values.size(); ++index)
      values[index] += (target[index] - values[index]) * share + laps * lap_[index];
    return values;
  }

  /// Over a fifth of a second, so that it does not jump at a key.
  [[nodiscard]] Vector2 velocity(double time) const {
    constexpr double reach = 0.1;
    const Values before = at(time - reach);
    const Values after = at(time + reach);
    return {(after[0] - before[0]) / (2 * reach), (after[1] - before[1]) / (2 * reach)};
  }

 private:
  const std::vector<Key>& keys_;
  double seconds_;
  Values lap_{};
  bool loops_ = true;
};

/// A crest with a trough inside it, which rise quickly and fade as `age` goes from 0 to 1.
void add_ripple(Point centre, double ring, double width, double amplitude, double age, Poses& poses) {
  const double height = amplitude * smoothstep(0, 0.08F, static_cast<float>(age)) * square(1 - age);
  if (height == 0) return;
  poses.effects.push_back({centre, width, -height, ring});
  poses.effects.push_back({centre, width, height * (ring + width / 2) / (ring + 1.5 * width), ring + width});
}

/// Rings that spread at a third of the body's speed pile up in a wedge of Kelvin's 19.5°.
template <class Key>
void add_wake(const Track<Key>& track, double width, double amplitude, double time, double seconds, Poses& poses) {
  constexpr int rings = 48;
  if (amplitude == 0) return;
  // Rings are born at fixed times that divide the loop.
  const double interval = seconds / std::ceil(seconds * rings / (3 * std::sqrt(width)));
  for (int ring = 0; ring < rings; ++ring) {
    const double birth = (std::floor(time / interval) - ring) * interval;
    const Values place = track.at(birth);
    const Vector2 velocity = track.velocity(birth);
    const double speed = std::hypot(velocity[0], velocity[1]);
    const double share = std::min(speed * interval / (width / 2), 1.0);
    add_ripple({place[0], place[1]}, speed / 3 * (time - birth), width / 2, amplitude * share,
               (time - birth) / (rings * interval), poses);
  }
}

template <class Key>
void describe_keys(Fields& fields, std::vector<Key>& keys) {
  fields.add("keys", keys, "In order of time. One key holds still.").required();
  fields.demand(!keys.empty(), "keys is empty; give at least one");
  fields.demand(std::ranges::adjacent_find(keys, std::greater_equal{}, &Key::time) == keys.end(),
                "each key's time must be later than the one before");
}

void describe_time(Fields& fields, double& time) {
  fields.add("time", time, "From the start of the loop.").unit("s").within(0, longest_loop);
}

void describe_position(Fields& fields, Point& position) {
  fields.add("position", position, "East and north.").unit("m").within(-farthest, farthest).required();
}

void describe_wake(Fields& fields, double& wake) {
  fields.add("wake", wake, "The height of the rings that it leaves as it moves.").unit("m").within(0, 10);
}

}  // namespace

void EffectKey::describe(Fields& fields) {
  describe_time(fields, time);
  describe_position(fields, position);
  fields.add("radius", radius, "Of the bump, or half the width of the ridge.").unit("m").within(1e-3, 1e4);
  fields.add("amplitude", amplitude, "Negative for a trough.").unit("m").within(-100, 100);
  fields.add("ring", ring, "From the centre to the ridge's crest; 0 for a bump.").unit("m").within(0, 1e4);
}

void KeyedEffect::describe(Fields& fields) {
  describe_keys(fields, keys);
  fields.add("sharpness", sharpness, "How strongly water is drawn toward the crest.").within(0, 4);
}

void KeyedSplash::describe(Fields& fields) {
  describe_time(fields, time);
  describe_position(fields, position);
  fields.add("radius", radius, "Of the first crater.").unit("m").within(1e-3, 1e4);
  fields.add("amplitude", amplitude, "The crater's depth.").unit("m").within(0, 100);
  fields.add("spread", spread, "How far the ring runs.").unit("m").within(0, 1e4);
  fields.add("lifetime", lifetime, "It may run on past the loop's end.").unit("s").within(0.01, 100);
  fields.add("drift", drift, "The current that carries it, east and north.").unit("m/s").within(-100, 100);
}

void CapsuleKey::describe(Fields& fields) {
  describe_time(fields, time);
  fields.add("from", from, "One end of its axis: east, north, and the height above the water at rest.")
      .unit("m")
      .within(-farthest, farthest)
      .required();
  fields.add("to", to, "The other end. Without it, this is a ball.").unit("m").within(-farthest, farthest);
}

void KeyedCapsule::describe(Fields& fields) {
  describe_keys(fields, keys);
  fields.add("radius", radius, "Around its axis.").unit("m").within(1e-3, 1e3);
  describe_wake(fields, wake);
}

void HullKey::describe(Fields& fields) {
  describe_time(fields, time);
  describe_position(fields, position);
  fields.add("draft", draft, "How far the keel lies under the water at rest.").unit("m").within(-100, 100);
  fields.add("heading", heading, "Count on past 360 to keep turning.").unit("degrees").within(-1e6, 1e6);
  fields.add("pitch", pitch, "Bow up.").unit("degrees").within(-80, 80);
  fields.add("roll", roll, "Port side up.").unit("degrees").within(-80, 80);
}

void KeyedHull::describe(Fields& fields) {
  describe_keys(fields, keys);
  fields.add("length", length, "From stern to bow.").unit("m").within(0.01, 1e3);
  fields.add("beam", beam, "Its width.").unit("m").within(0.01, 1e3);
  fields.add("bow", bow, "The length over which the sides close; 0 for a barge. By default 0.4 of the length.")
      .unit("m")
      .within(0, 1e3);
  fields.demand(bow.value_or(0) <= length, "bow is more than length");
  fields.add("rise", rise, "Of the bottom, from the keel to the sides.").unit("m").within(0, 100);
  describe_wake(fields, wake);
}

void Keyframes::describe(Fields& fields) {
  fields.add("effects", effects, "Single particles of the offset buffer.").at_most(most_of_a_kind);
  fields.add("splashes", splashes, "Craters that spread as rings; a large one is a blast.").at_most(most_of_a_kind);
  fields.add("capsules", capsules, "Bodies and vehicles.").at_most(most_of_a_kind);
  fields.add("hulls", hulls, "Boats.").at_most(most_of_a_kind);
}

void Poses::clear() {
  effects.clear();
  capsules.clear();
  hulls.clear();
}

void Keyframes::require_within(double seconds, const Placement* map) const {
  const auto require = [&](const std::string& key, double time, Point low, Point high) {
    if (time > seconds)
      fail_key(key, "a time of {} s is past the loop's end at {:.6g} s; raise loop.seconds", time, seconds);
    if (map == nullptr) return;
    const Point far = map->far_corner();
    if (high[0] < map->origin[0] || high[1] < map->origin[1] || low[0] > far[0] || low[1] > far[1]) {
      fail_key(key, "it is never on the map, which runs from {}, {} to {}, {}", map->origin[0], map->origin[1], far[0],
               far[1]);
    }
  };
  const auto require_tracks = [&](const char* kind, const auto& tracks) {
    for (std::size_t index = 0; index < tracks.size(); ++index) {
      Point low{HUGE_VAL, HUGE_VAL};
      Point high{-HUGE_VAL, -HUGE_VAL};
      for (const auto& key : tracks[index].keys) {
        const Values place = values_of(key);
        low = {std::min(low[0], place[0]), std::min(low[1], place[1])};
        high = {std::max(high[0], place[0]), std::max(high[1], place[1])};
      }
      require(fmt::format("interactions.{}.{}", kind, index), tracks[index].keys.back().time, low, high);
    }
  };
  require_tracks("effects", effects);
  require_tracks("capsules", capsules);
  require_tracks("hulls", hulls);
  for (std::size_t index = 0; index < splashes.size(); ++index) {
    const KeyedSplash& splash = splashes[index];
    require(fmt::format("interactions.splashes.{}", index), splash.time, splash.position, splash.position);
  }
}

bool Keyframes::loops(const Setting& setting) const {
  const auto closes = [&](const auto& keyed) { return Track(keyed.keys, setting).loops(); };
  const auto closes_or_fades = [&](const KeyedEffect& effect) {
    return closes(effect) || (effect.keys.front().amplitude == 0 && effect.keys.back().amplitude == 0);
  };
  return std::ranges::all_of(effects, closes_or_fades) && std::ranges::all_of(capsules, closes) &&
         std::ranges::all_of(hulls, closes);
}

void Keyframes::pose(double time, const Setting& setting, Poses& poses) const {
  for (const KeyedEffect& effect : effects) {
    const Values now = Track(effect.keys, setting).at(time);
    if (now[3] != 0) poses.effects.push_back({{now[0], now[1]}, now[2], now[3], now[4], effect.sharpness});
  }
  for (const KeyedSplash& splash : splashes) {
    const double youngest = fraction((time - splash.time) / setting.seconds) * setting.seconds;
    for (int lap = 0; youngest + lap * setting.seconds < splash.lifetime; ++lap) {
      const double age = youngest + lap * setting.seconds;
      add_ripple({splash.position[0] + splash.drift[0] * age, splash.position[1] + splash.drift[1] * age},
                 splash.spread * age / splash.lifetime, splash.radius, splash.amplitude, age / splash.lifetime, poses);
    }
  }
  for (const KeyedCapsule& capsule : capsules) {
    const Track track(capsule.keys, setting);
    const Values now = track.at(time);
    const double level = setting.level({now[0], now[1]});
    const auto end = [&](int side) {
      return Vector3{now[0] + side * now[3], now[1] + side * now[4], level + now[2] + side * now[5]};
    };
    poses.capsules.push_back({end(-1), end(1), capsule.radius, track.velocity(time)});
    add_wake(track, 2 * capsule.radius, capsule.wake, time, setting.seconds, poses);
  }
  for (const KeyedHull& hull : hulls) {
    const Track track(hull.keys, setting);
    const auto [east, north, draft, heading, pitch, roll] = track.at(time);
    poses.hulls.push_back({{east, north, setting.level({east, north}) - draft},
                           heading,
                           pitch,
                           roll,
                           hull.length,
                           hull.beam,
                           hull.bow.value_or(0.4 * hull.length),
                           hull.rise});
    add_wake(track, hull.beam, hull.wake, time, setting.seconds, poses);
  }
}

}  // namespace riffle::surface
