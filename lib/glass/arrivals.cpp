#include "glass/arrivals.hpp"

namespace riffle::glass {
namespace {

constexpr double smallest_raindrop = 0.1;  // mm

double sphere_volume(double diameter) { return pi / 6 * diameter * diameter * diameter; }

// Mist diameters are the mean times ½ + ½(u + v) for uniform u and v, whose cube averages 9/8.
constexpr double mist_mean_cube = 1.125;

}  // namespace

Arrivals::Arrivals(const Settings& settings, Random random)
    : random_(random),
      sizes_(rain::DropSizes::in_air(settings.weather.rain_rate, smallest_raindrop)),
      size_{static_cast<float>(settings.pane.size[0]), static_cast<float>(settings.pane.size[1])},
      facing_up_(std::cos(radians(settings.pane.tilt))),
      head_wind_(settings.weather.wind.velocity().y * std::sin(radians(settings.pane.tilt))),
      mist_diameter_(settings.mist.diameter),
      candidates_per_second_(sizes_.count() * closing_speed(rain::largest_drop) * size_.x * size_.y),
      mist_per_second_(settings.mist.rate / 3.6e6 * size_.x * size_.y /
                       (mist_mean_cube * sphere_volume(mist_diameter_))) {}

double Arrivals::closing_speed(double diameter) const {
  return std::max(0.0, rain::terminal_speed(diameter) * facing_up_ + head_wind_);
}

double Arrivals::drops_per_second() const {
  constexpr int samples = 256;
  double speed = 0;
  for (int sample = 0; sample < samples; ++sample) speed += closing_speed(sizes_.diameter((sample + 0.5) / samples));
  return sizes_.count() * speed / samples * size_.x * size_.y + mist_per_second_;
}

std::vector<Drop> Arrivals::land(int batch, double seconds) const {
  const Random random = random_.stream(batch);
  const auto raindrops = static_cast<int>(candidates_per_second_ * seconds + random.uniform(-1));
  const auto droplets = static_cast<int>(mist_per_second_ * seconds + random.uniform(-2));
  const double fastest = closing_speed(rain::largest_drop);
  std::vector<Drop> drops;
  for (int index = 0; index < raindrops + droplets; ++index) {
    const Random own = random.stream(index);
    double diameter = mist_diameter_ * (1 + own.uniform(2) + own.uniform(3)) / 2;
    if (index < raindrops) {
      const double millimetres = sizes_.diameter(own.uniform(2));
      if (own.uniform(3) * fastest >= closing_speed(millimetres)) continue;
      diameter = millimetres / 1000;
    }
    Drop& drop = drops.emplace_back();
    drop.position = {own.uniform(0) * size_.x, own.uniform(1) * size_.y};
    drop.volume = static_cast<float>(sphere_volume(diameter));
  }
  return drops;
}

}  // namespace riffle::glass
