#include <png.h>
#include <zlib.h>

#include <cstring>

#include "core/fail.hpp"
#include "formats/file.hpp"
#include "formats/image_file.hpp"

namespace riffle {
namespace {

/// libpng's error handler must not return. Its frames hold nothing to release, so the exception may pass them.
[[noreturn]] void throw_error(png_structp png, png_const_charp message) {
  fail_input("{}: not a whole PNG image: {}", static_cast<const char*>(png_get_error_ptr(png)), message);
}

void ignore_warning(png_structp /*png*/, png_const_charp /*message*/) {}

struct Codec {
  png_structp png;
  png_infop info;
  bool is_reading;

  Codec(bool reading, std::string& name)
      : png((reading ? png_create_read_struct : png_create_write_struct)(PNG_LIBPNG_VER_STRING, name.data(),
                                                                         throw_error, ignore_warning)),
        info(png_create_info_struct(png)),
        is_reading(reading) {
    if (info == nullptr) throw std::bad_alloc();
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() { is_reading ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info); }
};

/// Calls `copy(planar, interleaved)` for each byte of row `y`. PNG's samples are big-endian.
template <class AnyTexture, class Copy>
void pair_bytes(AnyTexture& texture, int y, char* row, const Copy& copy) {
  const std::size_t size = size_of(texture.sample());
  const std::size_t pixel = size * texture.channels();
  const std::size_t width = texture.width();
  for (std::size_t byte = 0; byte < pixel; ++byte) {
    auto* planar = texture.at(0, y, static_cast<int>(byte / size)) + (size - 1 - byte % size);
    for (std::size_t x = 0; x < width; ++x) copy(planar[x * size], row[x * pixel + byte]);
  }
}

}  // namespace

std::string encode_png(const Texture& texture) {
  std::string bytes;
  std::string name = "an output";
  const Codec codec(false, name);
  const auto append = [](png_structp png, png_bytep data, png_size_t size) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(data), size);
  };
  png_set_write_fn(codec.png, &bytes, append, [](png_structp /*png*/) {});
  constexpr std::array colours{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
  png_set_IHDR(codec.png, codec.info, texture.width(), texture.height(),
               8 * static_cast<int>(size_of(texture.sample())), colours[texture.channels() - 1], PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
  // On smooth maps this pair is six times faster than the default, for a sixth more bytes.
  png_set_filter(codec.png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
  png_set_compression_strategy(codec.png, Z_RLE);
  png_write_info(codec.png, codec.info);
  std::string row(texture.row_bytes(), '\0');
  for (int y = 0; y < texture.height(); ++y) {
    pair_bytes(texture, y, row.data(), [](char planar, char& interleaved) { interleaved = planar; });
    png_write_row(codec.png, reinterpret_cast<png_bytep>(row.data()));
  }
  png_write_end(codec.png, nullptr);
  return bytes;
}

Texture read_png(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  std::string_view rest = bytes;
  std::string name = path.string();
  const Codec codec(true, name);
  png_set_read_fn(codec.png, &rest, [](png_structp png, png_bytep data, png_size_t size) {
    auto& unread = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (size > unread.size()) png_error(png, "it is truncated");
    std::memcpy(data, unread.data(), size);
    unread.remove_prefix(size);
  });
  png_read_info(codec.png, codec.info);
  // An optimiser may have turned the file into a palette or fewer bits.
  png_set_expand(codec.png);
  png_read_update_info(codec.png, codec.info);
  Texture texture =
      allocate_texture(png_get_image_width(codec.png, codec.info), png_get_image_height(codec.png, codec.info),
                       png_get_channels(codec.png, codec.info),
                       png_get_bit_depth(codec.png, codec.info) == 16 ? Sample::uint16 : Sample::uint8, name);
  std::string row(texture.row_bytes(), '\0');
  for (int y = 0; y < texture.height(); ++y) {
    png_read_row(codec.png, reinterpret_cast<png_bytep>(row.data()), nullptr);
    pair_bytes(texture, y, row.data(), [](char& planar, char interleaved) { planar = interleaved; });
  }
  png_read_end(codec.png, nullptr);
  return texture;
}

}  // namespace riffle
