#include "bake/settings.hpp"

namespace riffle {
namespace {

constexpr int most_frames = 10'000;

}  // namespace

void LoopSettings::describe(Fields& fields) {
  fields.add("seconds", seconds, "The loop's length. By default it suits the motion.").unit("s").within(0.01, 3600);
  fields.add("frames", frames, "Frames in the loop. By default they suit its length.").within(1, most_frames);
}

Loop LoopSettings::resolve(double default_seconds, double frames_per_second) const {
  const double length = seconds.value_or(default_seconds);
  return {length, frames.value_or(std::clamp(static_cast<int>(std::ceil(length * frames_per_second)), 8, 1024))};
}

void Export::describe(Fields& fields) {
  fields.add("format", format, "This output's file format.");
  fields.add("layout", layout, "This output's layout, if it is animated.");
  fields.add("resolution", resolution, "Resamples this output so that its longer side has this many texels.")
      .within(1, 16384);
}

void Exports::describe(Fields& fields) {
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    if (outputs[index].is_image) fields.add(outputs[index].name, each[index], "Settings for this output alone.");
  }
}

Export Exports::of(std::string_view output) const {
  return each[std::ranges::find(outputs, output, &OutputName::name) - outputs.begin()].value_or(Export{});
}

CommonSettings::CommonSettings(std::string_view kind_name, std::span<const OutputName> available,
                               int default_resolution)
    : kind(kind_name),
      resolution(default_resolution),
      exports{available, std::vector<std::optional<Export>>(available.size())} {
  for (const OutputName& output : available) {
    if (output.by_default) outputs.emplace_back(output.name);
  }
}

void CommonSettings::describe(Fields& fields) {
  std::vector<std::string_view> available;
  for (const OutputName& output : exports.outputs) available.push_back(output.name);
  fields.add("$schema", schema, "For editors; Riffle does not read it.");
  fields.add("kind", kind, "What to bake. A `preset` implies it.");
  fields.add("preset", preset, "A built-in recipe that this one changes.");
  fields.add("seed", seed, "Picks the random pattern.").within(0, 2147483647);
  fields.add("target", target, "The axes and units of the files.");
  fields.add("outputs", outputs, "What to write. A stage that none of them needs does not run.")
      .one_of(available)
      .at_most(64);
  fields.add("format", format, "The file format of images. By default half-float EXR.");
  fields.add("layout", layout,
             "How frames are stored: a file each, a flipbook with gutters, or a grid of array slices.");
  fields.add("gutter", gutter, "Texels around each frame of an atlas.").within(0, 64);
  fields.add("loop", loop, "The timing of animated outputs.");
  fields.add("resolution", resolution, "Texels along one side of a tile.").within(8, 8192);
  fields.add("export", exports, "Format, layout and resolution for single outputs.");
  fields.demand(!outputs.empty(), "outputs is empty; name at least one");
}

bool CommonSettings::wants(std::string_view output) const {
  return std::ranges::find(outputs, output) != outputs.end();
}

}  // namespace riffle
