#include "bake/pictures.hpp"

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"
#include "formats/image_file.hpp"
#include "formats/image_module.hpp"

namespace riffle {

RawPicture read_raw_picture(const InputPath& path) {
  if (read_start(path.file, 1).empty()) fail_input("{}: the file is empty", path.file.string());
  const Texture texture = image_module().read_texture(path.file, allocate_texture);
  const bool is_coded = is_integer(texture.sample());
  const auto gain = static_cast<float>(is_coded ? 1 / top_code(texture.sample()) : 1);
  Image image = make_image(texture.width(), texture.height(), texture.channels());
  parallel_for(texture.height(), [&](int y) {
    for (int channel = 0; Plane & plane : image) {
      const std::span row(plane.row(texture.height() - 1 - y), texture.width());
      unpack_samples(texture.at(0, y, channel++), texture.width(), gain, 0, texture.sample(), row.data());
      if (!std::ranges::all_of(row, [](float value) { return std::isfinite(value); }))
        fail_input("{} holds a value that is not finite", path.file.string());
    }
  });
  return {std::move(image), is_coded ? std::optional(top_code(texture.sample())) : std::nullopt};
}

Image read_picture(const InputPath& path, Content content, const std::string& key) {
  RawPicture picture = under_key(key, [&] { return read_raw_picture(path); });
  picture.planes.resize(picture.planes.size() < 3 ? 1 : 3);
  if (picture.top_code && content == Content::colour) {
    for (Plane& plane : picture.planes)
      for_each_cell(plane.width(), plane.height(), [&](int x, int y) { plane(x, y) = from_srgb(plane(x, y)); });
  }
  return std::move(picture.planes);
}

}  // namespace riffle
