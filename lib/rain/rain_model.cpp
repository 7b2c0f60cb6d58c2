#include "rain/rain_model.hpp"

#include "core/math.hpp"
#include "recipe/fields.hpp"

namespace riffle::rain {
namespace {

constexpr double size_intercept = 8000;  // drops per m³ and mm

struct Measured {
  double diameter;
  double speed;
};

constexpr std::array<Measured, 36> gunn_kinzer{
    {{0, 0},      {0.078, 0.18}, {0.1, 0.27}, {0.2, 0.72}, {0.3, 1.17}, {0.4, 1.62}, {0.5, 2.06}, {0.6, 2.47},
     {0.7, 2.87}, {0.8, 3.27},   {0.9, 3.67}, {1.0, 4.03}, {1.2, 4.64}, {1.4, 5.17}, {1.6, 5.65}, {1.8, 6.09},
     {2.0, 6.49}, {2.2, 6.90},   {2.4, 7.27}, {2.6, 7.57}, {2.8, 7.82}, {3.0, 8.06}, {3.2, 8.26}, {3.4, 8.44},
     {3.6, 8.60}, {3.8, 8.72},   {4.0, 8.83}, {4.2, 8.92}, {4.4, 8.98}, {4.6, 9.03}, {4.8, 9.07}, {5.0, 9.09},
     {5.2, 9.12}, {5.4, 9.14},   {5.6, 9.16}, {5.8, 9.17}}};

}  // namespace

void Wind::describe(Fields& fields) {
  fields.add("speed", speed, "Drops drift sideways at this speed.").unit("m/s").within(0, 40);
  fields.add("direction", direction, "Where it blows to, counter-clockwise from east.").unit("°").within(-360, 360);
}

Vec2 Wind::velocity() const {
  return {static_cast<float>(speed * std::cos(radians(direction))),
          static_cast<float>(speed * std::sin(radians(direction)))};
}

void Weather::describe(Fields& fields) {
  fields.add("rain_rate", rain_rate, "Drizzle is about 0.5, steady rain 5 to 10, and a downpour 50 or more.")
      .unit("mm/h")
      .within(0.01, 300);
  fields.add("wind", wind, "The steady wind.");
}

double terminal_speed(double diameter) {
  if (diameter >= largest_drop) return gunn_kinzer.back().speed;
  const auto* above = std::ranges::upper_bound(gunn_kinzer, std::max(diameter, 0.0), {}, &Measured::diameter);
  const Measured& below = above[-1];
  return below.speed + (above->speed - below.speed) * (diameter - below.diameter) / (above->diameter - below.diameter);
}

double size_slope(double rain_rate) { return 4.1 * std::pow(rain_rate, -0.21); }

DropSizes DropSizes::in_air(double rain_rate, double smallest) { return {rain_rate, smallest, false}; }
DropSizes DropSizes::landing(double rain_rate, double smallest) { return {rain_rate, smallest, true}; }

DropSizes::DropSizes(double rain_rate, double smallest, bool by_speed)
    : smallest_(smallest), step_((largest_drop - smallest) / steps) {
  const double slope = size_slope(rain_rate);
  for (int step = 0; step < steps; ++step) {
    const double from = smallest + step * step_;
    const double drops = size_intercept / slope * (std::exp(-slope * from) - std::exp(-slope * (from + step_)));
    below_[step + 1] = below_[step] + drops * (by_speed ? terminal_speed(from + step_ / 2) : 1);
  }
}

double DropSizes::diameter(double rank) const {
  const double wanted = rank * count();
  const auto step = std::lower_bound(below_.begin() + 1, below_.end() - 1, wanted) - below_.begin() - 1;
  const double within = (wanted - below_[step]) / (below_[step + 1] - below_[step]);
  return smallest_ + (static_cast<double>(step) + within) * step_;
}

// The median of D³·exp(−ΛD), a gamma distribution of shape 4.
double median_volume_diameter(double rain_rate) { return 3.672 / size_slope(rain_rate); }

// Half of the drop's energy digs a hemisphere, against its weight and its new surface: E/2 = (π/4)ρgR⁴ + πσR².
double crater_radius(double diameter, double speed) {
  const double energy = water_density * pi / 12 * std::pow(diameter * 1e-3, 3) * square(speed);
  const double weight = pi / 4 * water_density * gravity;
  const double surface = pi * surface_tension;
  return std::sqrt((std::sqrt(square(surface) + 2 * weight * energy) - surface) / (2 * weight));
}

double ripple_frequency(double wave_number) {
  return std::sqrt(wave_number * (gravity + surface_tension / water_density * square(wave_number)));
}

}  // namespace riffle::rain
