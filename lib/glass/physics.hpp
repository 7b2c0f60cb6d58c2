#pragma once

#include <string_view>

#include "core/math.hpp"
#include "core/random.hpp"
#include "glass/settings.hpp"

// The pane's x runs east and its y up the slope, in metres from its lower left corner.
namespace riffle::glass {

inline constexpr double steps_per_second = 60;
inline constexpr float least_volume = 1e-16F;  // m³; a drop of about 5 µm, which counts as dry

/// The surface that drops move on. It always wraps: a pane that does not tile has a gutter around it, in which drops
/// run off before they could come back.
struct Torus {
  Vec2 period;

  /// The shortest way from one point to another.
  [[nodiscard]] Vec2 between(Vec2 from, Vec2 to) const {
    return {nearest(to.x - from.x, period.x), nearest(to.y - from.y, period.y)};
  }
  [[nodiscard]] Vec2 wrapped(Vec2 point) const { return {inside(point.x, period.x), inside(point.y, period.y)}; }

 private:
  static float nearest(float offset, float size) {
    return 2 * std::abs(offset) <= size ? offset
                                        : offset - size * static_cast<float>(floor_to_int(offset / size + 0.5F));
  }
  static float inside(float at, float size) { return at - size * static_cast<float>(floor_to_int(at / size)); }
};

/// The settings as the constants that kernels and shaders use. Forces are divided by the density of water.
struct Physics {
  Physics(const Settings& settings, Random random, double step_seconds = 1 / steps_per_second);

  [[nodiscard]] float radius_of(float volume) const { return std::cbrt(volume / cap_volume); }
  [[nodiscard]] float volume_of(float radius) const { return cap_volume * radius * radius * radius; }
  /// The push on a drop over what a flawless, dry surface holds: it slides when this is longer than 1.
  [[nodiscard]] Vec2 load(float radius) const { return (weight * (cap_volume * radius) + wind_push) * (radius / hold); }
  /// The fall of a drop's squared radius in one step of evaporation.
  [[nodiscard]] float shrinkage() const { return 2 * evaporation * step / (3 * cap_volume); }

  float step;  // s
  Vec2 size;
  Torus torus;
  float contact_angle;  // rad, the mean
  float cap_volume;     // × radius³
  Vec2 weight;          // × volume
  Vec2 wind_push;       // × radius²
  float hold;           // × radius
  float drag;           // × radius × speed
  float evaporation;    // × radius gives m³/s
  float flaws;
  std::array<int, 2> flaw_cells;  // in a period
  std::uint32_t flaw_key;
  float film_thickness;
  float film_lifetime;
  float wet_preference;
  float attract_distance;
  float merge_distance;
  float absorb_ratio;
  float merge_pace;  // the share of drawing together, or absorbing, that one step does
};

/// The plain numbers of the shader library's RiffleGlass, in its order and by its names.
inline constexpr std::array<std::pair<std::string_view, float Physics::*>, 13> physics_numbers{{
    {"seconds", &Physics::step},
    {"cap_volume", &Physics::cap_volume},
    {"hold", &Physics::hold},
    {"drag", &Physics::drag},
    {"evaporation", &Physics::evaporation},
    {"flaws", &Physics::flaws},
    {"film_thickness", &Physics::film_thickness},
    {"film_lifetime", &Physics::film_lifetime},
    {"wet_preference", &Physics::wet_preference},
    {"attract_distance", &Physics::attract_distance},
    {"merge_distance", &Physics::merge_distance},
    {"absorb_ratio", &Physics::absorb_ratio},
    {"merge_pace", &Physics::merge_pace},
}};

}  // namespace riffle::glass
