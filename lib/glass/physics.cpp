#include "glass/physics.hpp"

namespace riffle::glass {
namespace {

constexpr float gutter = 0.08F;           // m, between the edges of a pane that does not tile
constexpr double air_density = 1.2;       // kg/m³
constexpr double air_drag = 0.5;          // of a drop, low in the boundary layer
constexpr double vapour_flux = 4.325e-7;  // kg/(m·s): diffusivity 2.5e-5 m²/s × 0.0173 kg/m³ at saturation, 20 °C

}  // namespace

Physics::Physics(const Settings& settings, Random random, double step_seconds)
    : step(static_cast<float>(step_seconds)),
      size{static_cast<float>(settings.pane.size[0]), static_cast<float>(settings.pane.size[1])},
      torus{settings.pane.tile ? size : size + Vec2{gutter, gutter}},
      flaws(static_cast<float>(settings.pane.flaws)),
      flaw_key(random.bits(0)),
      film_thickness(static_cast<float>(settings.trails.thickness)),
      film_lifetime(static_cast<float>(settings.trails.lifetime)),
      wet_preference(static_cast<float>(settings.trails.preference)),
      attract_distance(static_cast<float>(settings.merging.attract_distance)),
      merge_distance(static_cast<float>(settings.merging.merge_distance)),
      absorb_ratio(static_cast<float>(settings.merging.absorb_ratio)),
      merge_pace(static_cast<float>(1 - std::exp(-step_seconds / settings.merging.seconds))) {
  const PaneSettings& pane = settings.pane;
  const double angle = radians((pane.advancing_angle + pane.receding_angle) / 2);
  const double tilt = radians(pane.tilt);
  contact_angle = static_cast<float>(angle);
  cap_volume =
      static_cast<float>(pi * square(1 - std::cos(angle)) * (2 + std::cos(angle)) / (3 * std::pow(std::sin(angle), 3)));
  weight = {0, static_cast<float>(-gravity * std::sin(tilt))};

  // The wind along the pane meets a cap's outline, a parabolic segment of area 4/3 × radius × height.
  const Vec2 wind = settings.weather.wind.velocity();
  const Vec2 along{wind.x, wind.y * static_cast<float>(std::cos(tilt))};
  wind_push = along * static_cast<float>(air_density / rain::water_density / 2 * air_drag * length(along) * 4 / 3 *
                                         std::tan(angle / 2));

  // Furmidge: width × surface tension × (cos receding − cos advancing).
  const double hysteresis = std::cos(radians(pane.receding_angle)) - std::cos(radians(pane.advancing_angle));
  hold = static_cast<float>(2 * rain::surface_tension * hysteresis / rain::water_density);
  drag = static_cast<float>(2 * pane.drag * rain::viscosity / rain::water_density);

  // Hu and Larson's fit for a sessile drop.
  evaporation = static_cast<float>(pi * vapour_flux * (1 - settings.humidity) * (0.27 * square(angle) + 1.30) /
                                   rain::water_density);
  const auto cells = [&](float period) { return static_cast<int>(std::ceil(period / pane.flaw_size)); };
  flaw_cells = {cells(torus.period.x), cells(torus.period.y)};
}

}  // namespace riffle::glass
