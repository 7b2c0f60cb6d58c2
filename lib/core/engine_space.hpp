#pragma once

#include <array>
#include <cstddef>
#include <string_view>

// The world axes and units of engines, against Riffle's east, north and up in metres. The origins coincide, so points
// and vectors convert alike.
namespace riffle {

enum class Space { generic, unreal, unity, godot, threejs, blender, houdini };
constexpr std::array<std::string_view, 7> names(Space /*space*/) {
  return {"generic", "unreal", "unity", "godot", "threejs", "blender", "houdini"};
}

/// Where an engine's x, y or z points: along east (0), north (1) or up (2), or with a `sign` of −1 against it.
struct Axis {
  std::size_t along = 0;
  int sign = 1;

  bool operator==(const Axis&) const = default;
};

struct SpaceAxes {
  std::array<Axis, 3> xyz;
  double units_per_metre = 1;

  /// East, north and up are right-handed. A mirrored space turns rotations and the winding of faces round.
  [[nodiscard]] constexpr bool is_mirrored() const {
    const bool is_cyclic = (xyz[0].along + 1) % 3 == xyz[1].along;
    return (xyz[0].sign * xyz[1].sign * xyz[2].sign > 0) != is_cyclic;
  }
};

constexpr SpaceAxes axes_of(Space space) {
  constexpr Axis east{0, 1};
  constexpr Axis north{1, 1};
  constexpr Axis south{1, -1};
  constexpr Axis up{2, 1};
  constexpr std::array<SpaceAxes, names(Space{}).size()> table{{
      {{east, north, up}, 1},    // generic
      {{east, south, up}, 100},  // unreal
      {{east, up, north}, 1},    // unity
      {{east, up, south}, 1},    // godot
      {{east, up, south}, 1},    // threejs, and glTF
      {{east, north, up}, 1},    // blender
      {{east, up, south}, 1},    // houdini
  }};
  return table[static_cast<std::size_t>(space)];
}

/// From east, north and up in metres to the engine's x, y and z in its units.
constexpr std::array<double, 3> to_engine(Space space, const std::array<double, 3>& metres) {
  const auto [xyz, units] = axes_of(space);
  std::array<double, 3> engine{};
  // Adding 0 turns −0 into 0.
  for (std::size_t at = 0; at < 3; ++at) engine[at] = metres[xyz[at].along] * xyz[at].sign * units + 0.0;
  return engine;
}

/// The inverse of `to_engine`.
constexpr std::array<double, 3> from_engine(Space space, const std::array<double, 3>& engine) {
  const auto [xyz, units] = axes_of(space);
  std::array<double, 3> metres{};
  for (std::size_t at = 0; at < 3; ++at) metres[xyz[at].along] = engine[at] * xyz[at].sign / units + 0.0;
  return metres;
}

}  // namespace riffle
