#include "river/river_waves.hpp"

namespace riffle::river {

void RiverOctaveSettings::describe(Fields& fields) {
  wave.describe(fields);
  fields
      .add("scroll", scroll,
           "The octave's speed over the flow's: 0 stands, and less travels upstream. By default 0, 0.8, 1 and 1.")
      .within(-4, 4);
  fields
      .add("period", period,
           "How long a phase rides the flow before it starts over; the nearest that divides the loop is used.")
      .unit("s")
      .within(0.05, 3600);
}

void WaveSettings::describe(Fields& fields) {
  series.describe(fields);
  fields.add("octaves", octaves, "Each octave's own values, coarsest first.").at_most(octave_count);
  fields.demand(!octaves.empty(), "octaves is empty; give one to four, or an amplitude of 0 for flat water");
}

waves::AdvectedLayer RiverOctave::layer(const Image& image, const Plane& weight, float gain, const Loop& loop,
                                        int frame) const {
  const auto through = static_cast<double>(std::int64_t{frame} * cycles % loop.frames);
  return {&image,
          &weight,
          gain,
          static_cast<float>(wave.size),
          static_cast<float>(scroll),
          static_cast<float>(loop.seconds / cycles),
          static_cast<float>(through / loop.frames)};
}

std::vector<RiverOctave> make_octaves(const WaveSettings& settings, double discharge, double loop_seconds,
                                      Random random) {
  constexpr std::array default_scroll{0.0, 0.8, 1.0, 1.0};
  // Standing waves are about four depths long, and a tile holds seven or eight.
  const double default_size = discharge > 0 ? std::clamp(30.0 * Regime(discharge).depth, 5.0, 75.0) : 20;
  std::vector<RiverOctave> octaves;
  for (int index = 0; index < static_cast<int>(settings.octaves.size()); ++index) {
    RiverOctaveSettings own = settings.octaves[index];
    const double scroll = own.scroll.value_or(default_scroll[index]);
    if (scroll == 0 && !own.wave.standing) own.wave.standing = 0.7;
    const waves::Octave wave = settings.series.octave(index, own.wave, default_size);
    // Shear tears fine waves apart sooner, so they start over more often.
    const double period = own.period.value_or(1.3 * std::sqrt(wave.wavelength()));
    octaves.push_back({wave, waves::ParticleTile(wave, wave.size, loop_seconds, random.stream(index)), scroll,
                       std::max(1, static_cast<int>(std::lround(loop_seconds / period)))});
  }
  return octaves;
}

}  // namespace riffle::river
