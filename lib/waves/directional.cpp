#include "waves/directional.hpp"

namespace riffle::waves {

void SineLayer::describe(Fields& fields) {
  fields.type("sine", "Plane waves that move the water only up and down.");
  describe_waves(fields);
}

void GerstnerLayer::describe(Fields& fields) {
  fields.type("gerstner", "Plane waves that move the water in orbits, which sharpens their crests.");
  describe_waves(fields);
  fields
      .add("steepness", steepness,
           "Sideways amplitude over vertical; 1 is a circular orbit. By default 1, or less where the sum would fold.")
      .within(0, 100);
}

void SineLayer::describe_waves(Fields& fields) {
  fields.add("wavelength", wavelength, "Of the wave. A set spans from 1.5 to 0.3 times this.")
      .unit("m")
      .within(1e-3, 1e5);
  fields
      .add("amplitude", amplitude,
           "Half the height from trough to crest; a set has the energy of one such wave. By default 1/40 of the "
           "wavelength.")
      .unit("m")
      .within(0, 100);
  fields.add("direction", direction, "Where it travels to, counter-clockwise from east.").unit("°").within(-360, 360);
  fields.add("phase", phase, "At the origin in frame 0, where the height is amplitude × sin(phase).")
      .unit("°")
      .within(-360, 360);
  fields.add("period", period, "Of a single wave. By default the water's own.").unit("s").within(0.01, 3600);
  fields.add("count", count, "More than 1 generates a set around this wave.").within(1, 1024);
  fields.add("spread", spread, "How far a set's directions stray to each side.").unit("°").within(0, 180);
  dispersion.describe(fields);
  fields.demand(count == 1 || !period, "a set's periods follow from its wavelengths; remove period");
}

std::vector<Wish> SineLayer::wishes(Random random) const {
  const double height = amplitude.value_or(wavelength / 40);
  if (count == 1) return {{wavelength, radians(direction), height, phase / 360}};
  std::vector<Wish> set;
  double energy = 0;
  for (int index = 0; index < count; ++index) {
    const Random own = random.stream(index);
    const double length = 1.5 * wavelength * std::pow(0.2, (index + own.uniform(0)) / count);
    // Golden-ratio steps keep neighbours in length apart in direction.
    const double side = 2 * fraction(index * std::numbers::phi + random.uniform(-1)) - 1;
    set.push_back({length, radians(direction + spread * side), length, own.uniform(1)});
    energy += square(length);
  }
  for (Wish& wish : set) wish.amplitude *= height / std::sqrt(energy);
  return set;
}

Fit fit(const SineLayer& layer, const Wish& wish, const Tile& tile) {
  const double waves = tile.size / wish.wavelength;
  const double east = waves * std::cos(wish.direction);
  const double north = waves * std::sin(wish.direction);
  // A wave longer than the tile becomes the longest that fits.
  const double stretch = std::max(1.0, 1 / waves);
  Mode mode{static_cast<int>(std::lround(east * stretch)),
            static_cast<int>(std::lround(north * stretch)),
            0,
            static_cast<float>(wish.amplitude),
            static_cast<float>(wish.phase),
            0};
  const double frequency = layer.frequency(tile.size / std::hypot(mode.east, mode.north));
  mode.cycles = tile.cycles(frequency);
  return {mode, std::hypot(mode.east - east, mode.north - north) / waves,
          std::abs(2 * pi * mode.cycles / tile.seconds / frequency - 1), frequency};
}

}  // namespace riffle::waves
