// KTX 2.0: a header, an index of levels, a Khronos data format descriptor, key-value pairs, and then the levels from
// the smallest up, each compressed with Zstandard.
#include <zstd.h>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/texture_levels.hpp"

namespace riffle {
namespace {

using std::uint32_t;
using std::uint64_t;

constexpr std::array<char, 12> identifier{'\xAB', 'K', 'T', 'X', ' ', '2', '0', '\xBB', '\r', '\n', '\x1A', '\n'};
constexpr uint32_t zstandard = 2;

struct Header {
  std::array<char, 12> magic;
  uint32_t format, type_size, width, height, depth, layers, faces, levels, supercompression;
  uint32_t descriptor_at, descriptor_bytes, pairs_at, pairs_bytes;
  uint64_t global_at, global_bytes;
};
static_assert(sizeof(Header) == 80);

struct Level {
  uint64_t at, bytes, plain_bytes;
};

/// Linear, of no particular primaries, with straight alpha: these are data.
std::string descriptor(TexelFormat texel) {
  const uint32_t channels = texel.channels;
  const uint32_t bits = 8 * texel.bytes() / channels;
  const uint32_t size = 24 + 16 * channels;
  const uint32_t model = texel.is_blocks ? 130 + channels : 1;  // BC4, BC5 or RGBSDA
  constexpr uint32_t version = 2;
  constexpr uint32_t linear = 1;
  std::string bytes;
  append_bytes(bytes, std::array<uint32_t, 7>{4 + size, 0, version | size << 16, model | linear << 16,
                                              texel.is_blocks ? 0x0303U : 0U, static_cast<uint32_t>(texel.bytes()), 0});
  const bool is_float = !is_integer(texel.sample);
  for (uint32_t channel = 0; channel < channels; ++channel) {
    constexpr uint32_t alpha = 15;
    constexpr uint32_t signed_float = 0xC0;
    const uint32_t type = (channel == 3 ? alpha : channel) | (is_float ? signed_float : 0);
    const uint32_t top = texel.is_blocks ? ~0U : static_cast<uint32_t>(top_code(texel.sample));
    append_bytes(bytes, std::array<uint32_t, 4>{channel * bits | (bits - 1) << 16 | type << 24, 0,
                                                is_float ? std::bit_cast<uint32_t>(-1.0F) : 0,
                                                is_float ? std::bit_cast<uint32_t>(1.0F) : top});
  }
  return bytes;
}

std::string pair(std::string key, std::string_view value) {
  ((key += '\0') += value) += '\0';
  std::string bytes;
  append_bytes(bytes, static_cast<uint32_t>(key.size()));
  key.resize(round_up(static_cast<int>(key.size()), 4));
  return bytes + key;
}

std::string compress(std::string_view plain) {
  thread_local const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  std::string packed(ZSTD_compressBound(plain.size()), '\0');
  const std::size_t size =
      context ? ZSTD_compressCCtx(context.get(), packed.data(), packed.size(), plain.data(), plain.size(), 1) : 0;
  if (size == 0 || ZSTD_isError(size) != 0) throw std::bad_alloc();
  packed.resize(size);
  return packed;
}

}  // namespace

std::string encode_ktx2(const TextureLevels& texture) {
  const auto& [width, height, slices, is_array, texel] = texture.shape;
  const std::size_t count = texture.levels.size();
  std::vector<std::string> packed(count);
  parallel_for(static_cast<int>(count), [&](int level) { packed[level] = compress(texture.levels[level]); });
  const std::string format = descriptor(texel);
  const std::string pairs = pair("KTXorientation", texture.is_bottom_up ? "ru" : "rd") + pair("KTXwriter", "Riffle");

  Header header{};
  header.magic = identifier;
  header.format = std::ranges::find(known_formats, texel, &KnownFormat::texel)->vulkan;
  header.type_size = size_of(texel.sample);
  header.width = width;
  header.height = height;
  header.layers = is_array ? slices : 0;
  header.faces = 1;
  header.levels = count;
  header.supercompression = zstandard;
  header.descriptor_at = sizeof(Header) + count * sizeof(Level);
  header.descriptor_bytes = format.size();
  header.pairs_at = header.descriptor_at + format.size();
  header.pairs_bytes = pairs.size();

  uint64_t at = header.pairs_at + pairs.size();
  for (const std::string& level : packed) at += level.size();
  std::string bytes;
  bytes.reserve(at);
  append_bytes(bytes, header);
  for (std::size_t level = 0; level < count; ++level)
    append_bytes(bytes, Level{at -= packed[level].size(), packed[level].size(), texture.levels[level].size()});
  (bytes += format) += pairs;
  for (std::size_t level = count; level-- > 0;) bytes += packed[level];
  return bytes;
}

TextureLevels decode_ktx2(std::string_view bytes, std::string_view name) {
  Header header{};
  bytes.copy(reinterpret_cast<char*>(&header), sizeof(header));
  if (header.magic != identifier) fail_input("{}: not a KTX2 file: it is truncated or of another format", name);
  const auto part = [&](uint64_t at, uint64_t size) {
    if (at > bytes.size() || size > bytes.size() - at) fail_input("{}: not a whole KTX2 file: it is truncated", name);
    return bytes.substr(at, size);
  };
  part(0, sizeof(Header));
  const auto* known = std::ranges::find(known_formats, header.format, &KnownFormat::vulkan);
  if (known == known_formats.end() || header.depth != 0 || header.faces != 1 || header.supercompression != zstandard) {
    fail_input("{}: not a KTX2 file as Riffle writes them: it has Vulkan format {}, {} faces and supercompression {}",
               name, header.format, header.faces, header.supercompression);
  }
  TextureLevels texture{
      TextureShape::checked(header.width, header.height, header.layers, header.levels, known->texel, name), {}};
  for (int index = 0; index < std::max(static_cast<int>(header.levels), 1); ++index) {
    Level level{};
    part(sizeof(Header) + index * sizeof(Level), sizeof(Level)).copy(reinterpret_cast<char*>(&level), sizeof(level));
    const std::string_view packed = part(level.at, level.bytes);
    const std::size_t size = texture.shape.level_bytes(index);
    bool is_whole = level.plain_bytes == size && ZSTD_getFrameContentSize(packed.data(), packed.size()) == size;
    if (is_whole && index == 0)
      is_whole =
          ZSTD_decompress(texture.levels.emplace_back(size, '\0').data(), size, packed.data(), packed.size()) == size;
    if (!is_whole) fail_input("{}: not a whole KTX2 file: mip level {} is damaged", name, index);
  }
  return texture;
}

}  // namespace riffle
