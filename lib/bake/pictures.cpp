#include "bake/pictures.hpp"

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"
#include "formats/image_file.hpp"
#include "formats/image_module.hpp"

namespace riffle {

Image read_picture(const InputPath& path, Content content, const std::string& key) {
  const Texture texture = under_key(key, [&] {
    if (read_start(path.file, 1).empty()) fail_input("{}: the file is empty", path.file.string());
    return image_module().read_texture(path.file, allocate_texture);
  });
  const bool is_coded = is_integer(texture.sample());
  const auto gain = static_cast<float>(is_coded ? 1 / top_code(texture.sample()) : 1);
  Image image = make_image(texture.width(), texture.height(), texture.channels() < 3 ? 1 : 3);
  parallel_for(texture.height(), [&](int y) {
    for (int channel = 0; Plane & plane : image) {
      const std::span row(plane.row(texture.height() - 1 - y), texture.width());
      unpack_samples(texture.at(0, y, channel++), texture.width(), gain, 0, texture.sample(), row.data());
      for (float& value : row) {
        if (!std::isfinite(value)) fail_key(key, "{} holds a value that is not finite", path.file.string());
        if (is_coded && content == Content::colour) value = from_srgb(value);
      }
    }
  });
  return image;
}

}  // namespace riffle
