// DirectDraw Surface: a header, then each slice with its levels from the finest down. What the first version of the
// header can describe is written that way, since more programs read it; the rest gets Direct3D 10's extension.
#include "core/fail.hpp"
#include "formats/texture_levels.hpp"

namespace riffle {
namespace {

using std::uint32_t;

constexpr uint32_t four_letters(std::string_view word) {
  return word[0] | word[1] << 8 | word[2] << 16 | word[3] << 24;
}

struct PixelFormat {
  uint32_t size, flags, letters, bits, red, green, blue, alpha;

  bool operator==(const PixelFormat&) const = default;
};

struct Header {
  uint32_t magic, size, flags, height, width, pitch, depth, levels;
  std::array<uint32_t, 11> reserved;
  PixelFormat pixels;
  std::array<uint32_t, 5> capabilities;
};
static_assert(sizeof(Header) == 128);

struct Extension {
  uint32_t format, dimension, flags, slices, alpha_mode;
};

constexpr uint32_t by_letters = 0x4;
constexpr uint32_t colour_and_alpha = 0x41;
constexpr uint32_t luminance = 0x20000;
constexpr uint32_t two_dimensions = 3;
constexpr PixelFormat extended{32, by_letters, four_letters("DX10"), 0, 0, 0, 0, 0};

struct FirstFormat {
  TexelFormat texel;
  PixelFormat pixels;
};
constexpr auto first_formats = std::to_array<FirstFormat>({
    {{Sample::uint8, 1}, {32, luminance, 0, 8, 0xFF, 0, 0, 0}},
    {{Sample::uint16, 1}, {32, luminance, 0, 16, 0xFFFF, 0, 0, 0}},
    {{Sample::uint8, 4}, {32, colour_and_alpha, 0, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000}},
});

}  // namespace

std::string encode_dds(const TextureLevels& texture) {
  const auto& [width, height, slices, is_array, texel] = texture.shape;
  const auto* first = is_array ? first_formats.end() : std::ranges::find(first_formats, texel, &FirstFormat::texel);
  constexpr uint32_t states_size_format_and_levels = 0x21007;
  constexpr uint32_t states_pitch = 0x8;
  constexpr uint32_t states_level_size = 0x80000;
  constexpr uint32_t is_texture = 0x1000;
  constexpr uint32_t has_mips = 0x400008;
  Header header{};
  header.magic = four_letters("DDS ");
  header.size = sizeof(Header) - sizeof(header.magic);
  header.flags = states_size_format_and_levels | (texel.is_blocks ? states_level_size : states_pitch);
  header.height = height;
  header.width = width;
  header.pitch = texel.is_blocks ? texture.levels[0].size() / slices : texel.bytes() * width;
  header.levels = texture.levels.size();
  header.pixels = first == first_formats.end() ? extended : first->pixels;
  header.capabilities[0] = is_texture | (header.levels > 1 ? has_mips : 0);

  std::string bytes;
  bytes.reserve(texture.levels[0].size() * 3 / 2);
  append_bytes(bytes, header);
  if (header.pixels == extended) {
    append_bytes(bytes, Extension{std::ranges::find(known_formats, texel, &KnownFormat::texel)->dxgi, two_dimensions, 0,
                                  static_cast<uint32_t>(slices), 0});
  }
  for (int slice = 0; slice < slices; ++slice) {
    for (const std::string& level : texture.levels)
      bytes.append(level, level.size() / slices * slice, level.size() / slices);
  }
  return bytes;
}

TextureLevels decode_dds(std::string_view bytes, std::string_view name) {
  if (!bytes.starts_with("DDS ")) fail_input("{}: not a DDS file: it is truncated or of another format", name);
  const auto take = [&](auto& plain) {
    if (bytes.size() < sizeof(plain)) fail_input("{}: not a whole DDS file: it is truncated", name);
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&plain), sizeof(plain)));
  };
  Header header{};
  take(header);
  Extension extension{};
  if (header.pixels == extended) take(extension);
  const auto* first = std::ranges::find(first_formats, header.pixels, &FirstFormat::pixels);
  const auto* known = std::ranges::find(known_formats, extension.format, &KnownFormat::dxgi);
  if (first == first_formats.end() && known == known_formats.end())
    fail_input("{}: not a DDS file as Riffle writes them: its pixel format is another", name);
  const TextureShape shape = TextureShape::checked(header.width, header.height, extension.slices, header.levels,
                                                   first == first_formats.end() ? known->texel : first->texel, name);
  std::size_t all = 0;
  for (int level = 0; level < std::max(static_cast<int>(header.levels), 1); ++level) all += shape.level_bytes(level);
  if (bytes.size() != all) {
    fail_input("{}: not a whole DDS file: it is {}, with {} bytes of texels where its header says {}", name,
               bytes.size() < all ? "truncated" : "too long", bytes.size(), all);
  }
  TextureLevels texture{shape, {""}};
  for (int slice = 0; slice < shape.slices; ++slice)
    texture.levels[0] += bytes.substr(all / shape.slices * slice, shape.level_bytes(0) / shape.slices);
  return texture;
}

}  // namespace riffle
