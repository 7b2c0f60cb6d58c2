#include "formats/image_file.hpp"

#include "core/fail.hpp"
#include "formats/file.hpp"
#include "formats/image_module.hpp"
#include "formats/texture_levels.hpp"

namespace riffle {

void write_image(const std::filesystem::path& path, const Texture& texture) {
  if (path.extension() == ".exr") return write_exr(path, texture);
  if (path.extension() == ".png") return write_file(path, encode_png(texture));
  image_module().write_texture(path, texture);
}

Texture read_image(const std::filesystem::path& path) {
  if (path.extension() == ".exr") return read_exr(path);
  if (path.extension() == ".png") return read_png(path);
  if (path.extension() == ".ktx2") return finest_level(decode_ktx2(read_file(path), path.string()));
  if (path.extension() == ".dds") return finest_level(decode_dds(read_file(path), path.string()));
  return image_module().read_texture(path, allocate_texture);
}

Texture allocate_texture(double width, double height, int channels, Sample sample, std::string_view name) {
  if (channels < 1 || channels > 4)
    fail_input("{}: it has {} channels, and a bake's images have 1 to 4", name, channels);
  require_raster_fits(width, height, name);
  return {static_cast<int>(width), static_cast<int>(height), channels, sample};
}

}  // namespace riffle
