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
  fields.add("storage", storage, "This output's texels, in KTX2 or DDS.");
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
  fields.add("target", target, "The engine whose axes, units, formats and import settings the files get.");
  fields.add("outputs", outputs, "What to write. A stage that none of them needs does not run.")
      .one_of(available)
      .at_most(64);
  fields.add("format", format,
             "The file format of images. By default it suits the target: half-float EXR for `generic`.");
  fields.add("layout", layout,
             "How frames are stored: a file each, a flipbook with gutters, or a grid of array slices.");
  fields.add("gutter", gutter, "Texels around each frame of an atlas.").within(0, 64);
  fields.add("storage", storage,
             "The texels of KTX2 and DDS files; `bc` is BC4 or BC5. By default `half` in KTX2 and `uint8` in DDS.");
  fields.add("mips", mips, "Whether KTX2 and DDS files hold mip levels.");
  fields
      .add("tile_size", tile_size,
           "Cuts larger maps into files this many texels a side; a river's exist only where it has water. By default "
           "only maps too large for the target are cut.")
      .within(32, 16384);
  fields.add("water_material", material, "Whether an engine's target gets a ready material for a river or a sea.");
  fields.add("loop", loop, "The timing of animated outputs.");
  fields.add("resolution", resolution, "Texels along one side of a tile.").within(8, 8192);
  fields.add("export", exports, "Format, layout, resolution and storage for single outputs.");
  fields.demand(tile_size.value_or(0) % 16 == 0, "tile_size is not a multiple of 16; try 512, 1024 or 2048");
  fields.demand(!outputs.empty(), "outputs is empty; name at least one");
}

bool CommonSettings::wants(std::string_view output) const {
  return std::ranges::find(outputs, output) != outputs.end();
}

}  // namespace riffle
