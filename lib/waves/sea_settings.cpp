#include "waves/sea_settings.hpp"

namespace riffle::waves {

void SeaOctaveSettings::describe(Fields& fields) {
  wave.describe(fields);
  fields.add("scroll", scroll, "How fast the whole octave drifts.").unit("m/s").within(-100, 100);
  fields.add("direction", direction, "Where it drifts to, counter-clockwise from east.").unit("°").within(-360, 360);
}

void ParticleLayer::describe(Fields& fields) {
  fields.type("particles", "Octaves of wave particles, as on rivers. By default the first fills the tile.");
  series.describe(fields);
  fields.add("octaves", octaves, "How many, or each one's own values, coarsest first.").within(1, 8).at_most(8);
}

std::vector<Octave> ParticleLayer::resolve(double tile_size) const {
  const auto listed = std::visit(Overloaded{[](int count) { return std::vector<SeaOctaveSettings>(count); },
                                            [](const std::vector<SeaOctaveSettings>& own) { return own; }},
                                 octaves);
  std::vector<Octave> resolved;
  for (const SeaOctaveSettings& own : listed) {
    Octave& octave = resolved.emplace_back(series.octave(static_cast<int>(resolved.size()), own.wave, tile_size));
    octave.drift = {static_cast<float>(own.scroll * std::cos(radians(own.direction))),
                    static_cast<float>(own.scroll * std::sin(radians(own.direction)))};
  }
  return resolved;
}

void SeaSettings::describe(Fields& fields) {
  fields.add("size", size, "The width of the square tile.").unit("m").within(0.01, 1e5);
  fields.add("layers", layers, "The waves, which add up.").at_most(64);
  fields.add("allow_folding", allow_folding, "Lets Gerstner waves be so steep that the surface passes through itself.");
  fields.demand(!layers.empty(), "layers is empty; give at least one");
}

}  // namespace riffle::waves
