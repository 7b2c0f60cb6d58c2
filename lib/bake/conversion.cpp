#include "bake/conversion.hpp"

#include <nlohmann/json.hpp>

#include "bake/target.hpp"
#include "core/parallel.hpp"

namespace riffle {
namespace {

bool is_direction_map(const ImageOutput& output, const TargetRules& rules) {
  return output.name == "flow" && rules.flow == FlowRule::direction;
}

Format format_of(const ImageOutput& output, const CommonSettings& common) {
  if (const Export own = export_of(output, common); own.format) return *own.format;
  const TargetRules rules = rules_of(common.target);
  const bool is_share = output.values == Values::zero_to_one || output.values == Values::unit_vector;
  if (output.values != Values::elevation)
    return common.format.value_or(output.format.value_or(is_share ? rules.formats.shares : rules.formats.measures));
  const Format format = common.format.value_or(rules.formats.elevations);
  if (format != Format::png && format != Format::png16 && format != Format::tga) return format;
  return rules.reads(Format::png16) ? Format::png16 : Format::exr;
}

}  // namespace

Export export_of(const ImageOutput& output, const CommonSettings& common) {
  return output.copy_of.empty() ? common.exports.of(output.name) : output.copy_as;
}

Codec codec_of(const ImageOutput& output, const CommonSettings& common, bool wide) {
  const TargetRules rules = rules_of(common.target);
  const bool is_elevation = output.values == Values::elevation;
  Codec codec{format_of(output, common)};
  codec.channels = is_direction_map(output, rules) ? 4 : static_cast<int>(output.channels.size());
  if (!is_container(codec.format)) {
    if (wide) codec.format = Format::exr;
    codec.sample = std::array{is_elevation ? Sample::float32 : Sample::half, Sample::uint8, Sample::uint16,
                              Sample::float32, Sample::uint8}[static_cast<int>(codec.format)];
    // Two channels would mean grey and alpha. EXR has no such rule, but engines' importers want three there too.
    if (codec.channels == 2 && (codec.format != Format::exr || common.target != Target::generic)) codec.channels = 3;
    return codec;
  }

  const bool is_dds = codec.format == Format::dds;
  const std::optional<Storage> own = export_of(output, common).storage;
  const Storage storage = own.value_or(common.storage.value_or(is_dds ? Storage::uint8 : Storage::half));
  codec.sample = storage == Storage::half ? Sample::half : Sample::uint8;
  if (is_elevation && !own) {
    const bool fits_codes = is_dds && storage != Storage::half && rules.reads(Format::png16) && !wide;
    codec.sample = fits_codes ? Sample::uint16 : Sample::float32;
  } else if (storage == Storage::bc && (codec.channels <= 2 || output.values == Values::unit_vector)) {
    codec.is_blocks = true;
    codec.channels = std::min(codec.channels, 2);
  }
  // GPUs have no texels of three channels, and many DDS readers no bytes in pairs.
  if (codec.channels == 3 || (codec.channels == 2 && is_dds && codec.sample == Sample::uint8 && !codec.is_blocks))
    codec.channels = 4;
  return codec;
}

Conversion::Conversion(const ImageOutput& output, const CommonSettings& common) : output_(output), unit_(output.unit) {
  const TargetRules rules = rules_of(common.target);
  const SpaceAxes axes = axes_of(rules.space);
  const bool is_length = unit_ == "m" || unit_.starts_with("m/");
  const double units = is_length ? axes.units_per_metre : 1;
  if (units == 100) unit_ = "c" + unit_;
  for (std::size_t plane = 0; plane < output.channels.size(); ++plane)
    channels_.push_back({output.channels[plane], plane, units});

  if (output.values == Values::unit_vector) {
    // A normal map is in the picture's own space, whatever the world's axes.
    if (rules.green == Green::down) channels_[1] = {channels_[1].name == "north" ? "south" : "down", 1, -1};
    if (codec_of(output, common).is_blocks) channels_.pop_back();
  } else if (output.channels.front() == "east") {
    channels_.clear();
    for (const auto [along, sign] : axes.xyz) {
      if (along < output.channels.size())
        channels_.push_back(
            {sign > 0 ? output.channels[along] : std::array{"west", "south", "down"}[along], along, sign * units});
    }
  }
  is_centred_ = output.name == "flow" && rules.flow != FlowRule::velocity;
  is_direction_ = is_direction_map(output, rules);
  if (is_direction_) channels_.insert(channels_.end(), {{"influence", 2, 1}, {"speed", 3, 1}});
}

void Conversion::prepare(Image& image) const {
  if (!is_direction_) return;
  const int width = image[0].width();
  const int height = image[0].height();
  std::ranges::move(make_image(width, height, 2), std::back_inserter(image));
  for_each_cell(width, height, [&](int x, int y) {
    const float speed = std::sqrt(square(image[0](x, y)) + square(image[1](x, y)));
    // The influence scales the angle, not the speed, so any but 1 would bend the flow. East is the neutral direction.
    image[0](x, y) = speed > 0 ? image[0](x, y) / speed : 1;
    image[1](x, y) = speed > 0 ? image[1](x, y) / speed : 0;
    image[2](x, y) = 1;
    image[3](x, y) = speed;
  });
}

void Conversion::describe(Json& entry) const {
  for (const Channel& channel : channels_) entry["channels"].push_back(channel.name);
  entry["unit"] = unit_;
  if (entry["channels"] == Json(output_.channels) && unit_ == output_.unit) return;
  Json& generic = entry["generic"] = {{"channels", output_.channels}, {"unit", output_.unit}};
  for (std::size_t plane = 0; plane < std::min(output_.channels.size(), channels_.size()); ++plane) {
    const auto stored = std::ranges::find(channels_, plane, &Channel::plane);
    generic["from"].push_back(stored - channels_.begin());
    generic["factor"].push_back(1 / stored->factor);
  }
  if (is_direction_) generic["times"] = channels_.size() - 1;
}

}  // namespace riffle
