#include <OpenImageIO/imageio.h>

#include "core/fail.hpp"
#include "formats/image_module.hpp"
#include "formats/module/geotiff.hpp"

namespace riffle {
namespace {

const std::array<OIIO::TypeDesc, 4> sample_types{OIIO::TypeDesc::UINT8, OIIO::TypeDesc::UINT16, OIIO::TypeDesc::HALF,
                                                 OIIO::TypeDesc::FLOAT};

std::unique_ptr<OIIO::ImageInput> open(const std::filesystem::path& path) {
  // A file must be what its name says: a JPEG saved as .png has lost its data.
  OIIO::attribute("try_all_readers", 0);
  // These are data: alpha must not scale the other channels.
  OIIO::ImageSpec hints;
  hints["oiio:UnassociatedAlpha"] = 1;
  auto input = OIIO::ImageInput::open(path.string(), &hints);
  if (!input)
    fail_input("{}: not an image that can be read; it is truncated or of another format: {:.200}", path.string(),
               OIIO::geterror());
  if (input->spec().depth != 1 || input->spec().deep)
    fail_input("{}: it is a volume or a deep image, not a flat one", path.string());
  return input;
}

void read_channel(OIIO::ImageInput& input, const std::filesystem::path& path, int channel, const OIIO::TypeDesc& type,
                  void* first_row, std::ptrdiff_t row_bytes) {
  if (!input.read_image(0, 0, channel, channel + 1, type, first_row, OIIO::AutoStride, row_bytes) ||
      input.has_error()) {
    fail_input("{}: the image is truncated or damaged: {:.200}", path.string(), input.geterror());
  }
}

Raster read_map(const std::filesystem::path& path, ImageModule::SizeCheck require_fits) {
  const auto input = open(path);
  const OIIO::ImageSpec spec = input->spec();
  require_fits(spec.width, spec.height, path.string());
  const auto read = [&](int channel) {
    Grid<double> values(spec.width, spec.height);
    read_channel(*input, path, channel, OIIO::TypeDesc::DOUBLE, values.row(spec.height - 1),
                 -values.stride() * static_cast<std::ptrdiff_t>(sizeof(double)));
    return values;
  };
  Raster raster;
  raster.format = fmt::format("{} {}", input->format_name(), spec.format.c_str());
  raster.values = read(0);

  // Grey saved as colour is fine, and so is a map in red alone. A picture is not a map.
  if (spec.nchannels >= 3) {
    const Grid<double> green = read(1);
    bool is_grey = true;
    bool is_red = true;
    for (int y = 0; y < spec.height; ++y) {
      is_grey = is_grey && std::memcmp(green.row(y), raster.values.row(y), spec.width * sizeof(double)) == 0;
      is_red = is_red && std::all_of(green.row(y), green.row(y) + spec.width, [](double value) { return value == 0; });
    }
    if (!is_grey && !is_red)
      fail_input("{}: its colour channels differ, so it is not one map; export it as greyscale", path.string());
  }

  // Integers arrive as shares of their top code. Signed ones are whole metres, as elevation models store them.
  if (!spec.format.is_floating_point()) {
    const double top = std::exp2(8.0 * static_cast<double>(spec.format.size()) - (spec.format.is_signed() ? 1 : 0)) - 1;
    for (int y = 0; y < spec.height; ++y) {
      for (double& value : OIIO::span<double>(raster.values.row(y), spec.width)) {
        value = std::round(value * top) / (spec.format.is_signed() ? 1 : top);
      }
    }
    if (!spec.format.is_signed()) raster.full_scale = top;
  }
  if (raster.format.starts_with("tiff")) read_geotiff_tags(path, raster);
  return raster;
}

Texture read_texture(const std::filesystem::path& path, ImageModule::Allocator allocate) {
  const auto input = open(path);
  const OIIO::ImageSpec spec = input->spec();
  const auto type = std::find(sample_types.begin(), sample_types.end() - 1, spec.format);
  Texture texture = allocate(spec.width, spec.height, spec.nchannels, static_cast<Sample>(type - sample_types.begin()),
                             path.string());
  for (int channel = 0; channel < spec.nchannels; ++channel) {
    read_channel(*input, path, channel, *type, texture.at(0, 0, channel),
                 static_cast<std::ptrdiff_t>(texture.row_bytes()));
  }
  return texture;
}

void write_texture(const std::filesystem::path& path, const Texture& texture) {
  const std::size_t size = size_of(texture.sample());
  std::string pixels;
  for (int y = 0; y < texture.height(); ++y) {
    for (int x = 0; x < texture.width(); ++x) {
      for (int channel = 0; channel < texture.channels(); ++channel) pixels.append(texture.at(x, y, channel), size);
    }
  }
  OIIO::ImageSpec spec(texture.width(), texture.height(), texture.channels(),
                       sample_types[static_cast<int>(texture.sample())]);
  spec["oiio:UnassociatedAlpha"] = 1;
  spec["DateTime"] = "2000:01:01 00:00:00";  // or the writer stamps the time
  spec["tiff:zipquality"] = 1;
  const auto output = OIIO::ImageOutput::create(path.string());
  if (!output) fail_environment("{}: cannot be written: {}", path.string(), OIIO::geterror());
  output->threads(1);
  if (!output->open(path.string(), spec) || !output->write_image(spec.format, pixels.data()) || !output->close()) {
    fail_environment("{}: cannot be written: {}", path.string(), output->geterror());
  }
}

}  // namespace
}  // namespace riffle

extern "C" const riffle::ImageModule riffle_images{riffle::read_map, riffle::read_texture, riffle::write_texture};
