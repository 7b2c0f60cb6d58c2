// The crater, with the rim that holds its water, has the shape −d·(1 − r²/a²)·exp(−r²/a²), whose Hankel transform is
// H(k) = −d·a⁴k²/8·exp(−k²a²/4). Each wave number swings out of flat water at its own frequency and is damped by
// viscosity and by the film on outdoor water, γ = 2νk² + k·√(νω/8):
//   height(r, t) = ∫ H(k) · sin(ωt) · exp(−γt) · J₀(kr) · k dk
#include "rain/ring_profile.hpp"

#include "core/parallel.hpp"
#include "rain/rain_model.hpp"

namespace riffle::rain {
namespace {

constexpr double finest_wave = 3e-3;    // m; viscosity wipes out shorter ones at once
constexpr double front_speed = 0.33;    // m/s; the group speed of the shortest waves that carry much height
constexpr double widest_crater = 0.03;  // m
constexpr double depth_share = 0.5;     // d/a

double reach(double crater, double age) { return 3 * crater + front_speed * age; }

}  // namespace

RingSolver::RingSolver(double shortest, double lifetime)
    : lifetime_(lifetime), highest_(2 * pi / std::max(shortest, finest_wave)), step_(2 * pi / highest_ / 8) {
  const double farthest = reach(widest_crater, lifetime);
  // A sum over wave numbers Δk apart echoes at 2π/Δk, which this puts three times too far away to be seen.
  const int wave_numbers = std::max(32, static_cast<int>(highest_ * 3 * farthest / (2 * pi)));
  bessel_ = generate(static_cast<int>(farthest / step_) + 3, wave_numbers, [&](int sample, int wave) {
    return static_cast<float>(::j0(highest_ * (wave + 0.5) / wave_numbers * sample * step_));
  });
}

std::vector<float> RingSolver::profile(double crater, double age) const {
  const double edge = reach(crater, age);
  std::vector<float> heights(static_cast<std::size_t>(edge / step_) + 3);
  const double spacing = highest_ / bessel_.height();
  constexpr double kinematic = viscosity / water_density;
  for (int wave = 0; wave < bessel_.height(); ++wave) {
    const double k = spacing * (wave + 0.5);
    const double frequency = ripple_frequency(k);
    const double damping = 2 * kinematic * k * k + k * std::sqrt(kinematic * frequency / 8);
    const double size = -depth_share * crater * square(square(crater) * k) / 8 * k * spacing *
                        std::exp(-square(k * crater) / 4 - damping * age);
    const float weight =
        static_cast<float>(size * std::sin(frequency * age)) * smoothstep(1, 0.7F, static_cast<float>(k / highest_));
    const float* shape = bessel_.row(wave);
    for (std::size_t sample = 0; sample < heights.size(); ++sample) heights[sample] += weight * shape[sample];
  }
  const float life = smoothstep(1, 0.3F, static_cast<float>(age / lifetime_));
  for (std::size_t sample = 0; sample < heights.size(); ++sample)
    heights[sample] *= life * smoothstep(1, 0.8F, static_cast<float>(static_cast<double>(sample) * step_ / edge));
  return heights;
}

}  // namespace riffle::rain
