#include "waves/particles.hpp"

namespace riffle::waves {
namespace {

/// The mean radius in units of the mean spacing. About four particles then cover each point. Larger ones would
/// leave a tile so few features that two places in it match by chance, and a blend of them pulses.
constexpr double overlap = 1.15;

constexpr float kernel_volume = 0.934177F;  // ∫W dA over r²: π/2 − 2/π
constexpr float kernel_energy = 0.541477F;  // ∫W² dA over r²

/// Above this many particles their chance fluctuation is under 2%, and the expected variance serves.
constexpr std::size_t most_measured = 2500;

}  // namespace

void OctaveSettings::describe(Fields& fields) {
  fields.add("size", size, "The width of the square that this octave's particles fill.").unit("m").within(0.01, 1e5);
  fields.add("amplitude", amplitude, "The root-mean-square height.").unit("m").within(0, 100);
  fields.add("speed", speed, "The mean speed of the particles through the water.").unit("m/s").within(0, 100);
  fields.add("sharpness", sharpness, "β for this octave.").within(0, 3);
  fields.add("standing", standing, "The share of particles that stay in place and never fade.").within(0, 1);
}

double Octave::wavelength() const { return 2 * overlap * size / std::sqrt(particles); }

void OctaveSeries::describe(Fields& fields) {
  fields.add("size", size, "The first octave's size. With 300 particles its waves are 2/15 of this long.")
      .unit("m")
      .within(0.01, 1e5);
  fields.add("size_ratio", size_ratio, "Each octave's size over the next one's. A fraction hides repetition.")
      .within(1, 8);
  fields.add("amplitude", amplitude, "The first octave's root-mean-square height. By default 1/40 of its wavelength.")
      .unit("m")
      .within(0, 100);
  fields.add("roughness", roughness, "Each octave's steepness over the last one's.").within(0, 2);
  fields.add("speed", speed, "Particle speeds as a share of the speed of deep-water waves of their length.")
      .within(0, 10);
  fields.add("sharpness", sharpness, "β: how far crests draw the water in. 0 is round, and 2 or more makes cusps.")
      .within(0, 3);
  fields.add("particles", particles, "Particles in each octave's square.").within(50, 10'000);
}

Octave OctaveSeries::octave(int index, const OctaveSettings& own, double default_size) const {
  Octave first{size.value_or(default_size), 0,        0, own.sharpness.value_or(sharpness),
               own.standing.value_or(0),    particles};
  Octave octave = first;
  octave.size = own.size.value_or(first.size / std::pow(size_ratio, index));
  const double steepness = amplitude ? *amplitude / first.wavelength() : 1.0 / 40;
  octave.amplitude = own.amplitude.value_or(steepness * std::pow(roughness, index) * octave.wavelength());
  octave.speed = own.speed.value_or(speed * std::sqrt(gravity * octave.wavelength() / (2 * pi)));
  return octave;
}

ParticleTile::ParticleTile(const Octave& octave, double tile_size, double loop_seconds, Random random)
    : amplitude_(static_cast<float>(octave.amplitude)), sharpness_(static_cast<float>(octave.sharpness)) {
  const int count = std::max(1, static_cast<int>(std::lround(octave.particles * square(tile_size / octave.size))));
  const auto radius = static_cast<float>(octave.wavelength() / 2 / tile_size);
  const auto travel = static_cast<float>(octave.speed * loop_seconds / tile_size);
  const Vec2 drift = octave.drift * static_cast<float>(loop_seconds / tile_size);
  for (int index = 0; index < count; ++index) {
    const Random own = random.stream(index);
    const float heading = own.between(0, 0, static_cast<float>(2 * pi));
    const float scale = own.between(1, 0.7F, 1.3F);
    // Births are evenly spread, so the same share is at full height at every moment.
    const float birth = (static_cast<float>(index) + own.uniform(2)) / static_cast<float>(count);
    const bool stands = own.uniform(3) < octave.standing;
    // Longer waves are faster by the root of their length.
    const float distance = stands ? 0 : travel * std::sqrt(scale) * own.between(4, 0.7F, 1.3F);
    particles_.push_back({{own.uniform(5), own.uniform(6)},
                          Vec2{std::cos(heading), std::sin(heading)} * distance + (stands ? Vec2{} : drift),
                          radius * scale,
                          scale * own.between(7, 0.6F, 1.0F) * (stands ? 0.64F : 1),
                          stands ? -1 : birth});
  }
}

std::vector<Bump> ParticleTile::bumps(float phase, float gain) const {
  std::vector<Bump> bumps(particles_.size());
  std::ranges::transform(particles_, bumps.begin(), [&](const Particle& particle) {
    const float since = phase - particle.birth;
    const float age = particle.birth < 0 ? 0.5F : since - static_cast<float>(floor_to_int(since));
    const Vec2 at = particle.centre + particle.travel * (age - 0.5F);
    return Bump{{at.x - static_cast<float>(floor_to_int(at.x)), at.y - static_cast<float>(floor_to_int(at.y))},
                particle.radius,
                gain * particle.height * square(4 * age * (1 - age))};
  });
  return bumps;
}

ParticleTile::Levelling ParticleTile::levelling(float phase) const {
  const std::vector<Bump> unscaled = bumps(phase, 1);
  double mean = 0;
  double variance = 0;
  for (const Bump& bump : unscaled) {
    mean += kernel_volume * bump.height * square(bump.radius);
    variance += kernel_energy * square(bump.height * bump.radius);
  }
  if (unscaled.size() <= most_measured) {
    // A probe of fixed fineness, so that the output's resolution does not change the waves.
    const int side = round_up(static_cast<int>(1.8 * std::sqrt(unscaled.size())), max_lanes);
    Image probe = make_image(side, side, 3);
    splat_bumps(unscaled, 0, static_cast<float>(mean), probe);
    variance = 0;
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) variance += square(probe[2](x, y)) / square(static_cast<double>(side));
    }
  }
  const double gain = amplitude_ / std::sqrt(variance + 1e-20);
  return {static_cast<float>(gain), static_cast<float>(gain * mean)};
}

void ParticleTile::add_to(Image& displacement, float phase) const {
  const auto [gain, mean] = levelling(phase);
  splat_bumps(bumps(phase, gain), sharpness_, mean, displacement);
}

}  // namespace riffle::waves
