#include "formats/texture_levels.hpp"

#include "core/fail.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"

namespace riffle {
namespace {

using Block = std::array<std::uint8_t, 16>;

/// Ends between which one of BC4's eight levels is exactly `exact`, however finely a GPU interpolates: they lie a whole
/// number of equal steps to either side of it.
std::pair<int, int> ends_through(int exact, int low, int high) {
  std::pair<int, int> best;
  int least = 1 << 30;
  for (int below = 1; below < 7; ++below) {
    const int above = 7 - below;
    const int step = std::min({std::max(divide_up(exact - low, below), divide_up(high - exact, above)), exact / below,
                               (255 - exact) / above});
    const std::pair ends(exact - below * step, exact + above * step);
    const int error = std::max({step, 2 * (ends.first - low), 2 * (high - ends.second)});
    if (error < least) std::tie(least, best) = std::pair(error, ends);
  }
  return best;
}

/// Two ends, the higher first, and three bits for each texel: 0 and 1 are the ends, and 2 to 7 step down between them.
std::uint64_t encode_block(const Block& codes, int exact) {
  int low = 255;
  int high = 0;
  bool has_exact = false;
  for (const int code : codes) low = std::min(low, code), high = std::max(high, code), has_exact |= code == exact;
  if (has_exact && low < exact && exact < high) std::tie(low, high) = ends_through(exact, low, high);
  std::uint64_t bits = high | low << 8;
  if (low == high) return bits;
  const float per_code = 7.0F / static_cast<float>(high - low);
  for (int texel = 0; texel < 16; ++texel) {
    const int level = std::clamp(floor_to_int(static_cast<float>(codes[texel] - low) * per_code + 0.5F), 0, 7);
    constexpr std::array<std::uint64_t, 8> index{1, 7, 6, 5, 4, 3, 2, 0};
    bits |= index[level] << (16 + 3 * texel);
  }
  return bits;
}

Block decode_block(std::uint64_t bits) {
  const int first = static_cast<int>(bits & 255);
  const int second = static_cast<int>(bits >> 8 & 255);
  std::array<int, 8> levels{first, second, 0, 0, 0, 0, 0, 255};
  const int steps = first > second ? 7 : 5;
  for (int step = 1; step < steps; ++step)
    levels[step + 1] = ((steps - step) * first + step * second + steps / 2) / steps;
  Block codes;
  for (int texel = 0; texel < 16; ++texel) codes[texel] = levels[bits >> (16 + 3 * texel) & 7];
  return codes;
}

/// Calls `visit(offset, at)` for each block, where `at(texel)` gives the place of one of its 16 in `texture`.
/// Blocks that overhang a slice repeat its last row and column.
template <class AnyTexture, class Visit>
void each_block(AnyTexture& texture, int slices, const Visit& visit) {
  const int height = texture.height() / slices;
  const int across = divide_up(texture.width(), 4);
  const int down = divide_up(height, 4);
  parallel_for(slices * down, [&](int line) {
    for (int channel = 0; channel < texture.channels(); ++channel) {
      std::array<decltype(texture.at(0, 0, 0)), 4> rows;
      for (int y = 0; y < 4; ++y)
        rows[y] = texture.at(0, line / down * height + std::min(line % down * 4 + y, height - 1), channel);
      const int last = texture.width() - 1;
      for (int block = 0; block < across; ++block) {
        visit(8 * ((static_cast<std::size_t>(line) * across + block) * texture.channels() + channel),
              [&](int texel) { return rows[texel / 4] + std::min(4 * block + texel % 4, last); });
      }
    }
  });
}

/// Calls `copy(planar, interleaved, size)` for each sample, with the size as a constant.
template <class AnyTexture, class Byte, class Copy>
void each_sample(AnyTexture& texture, Byte* interleaved, const Copy& copy) {
  const auto with_size = [&](auto size) {
    parallel_for(texture.height(), [&](int y) {
      const std::size_t width = texture.width();
      const std::size_t channels = texture.channels();
      for (std::size_t channel = 0; channel < channels; ++channel) {
        auto* planar = texture.at(0, y, static_cast<int>(channel));
        Byte* row = interleaved + y * texture.row_bytes() + channel * size;
        for (std::size_t x = 0; x < width; ++x) copy(planar + x * size, row + x * channels * size, size);
      }
    });
  };
  const std::size_t size = size_of(texture.sample());
  if (size == 1) with_size(std::integral_constant<std::size_t, 1>());
  if (size == 2) with_size(std::integral_constant<std::size_t, 2>());
  if (size == 4) with_size(std::integral_constant<std::size_t, 4>());
}

}  // namespace

TextureShape TextureShape::checked(std::uint32_t width, std::uint32_t height, std::uint32_t slices,
                                   std::uint32_t levels, TexelFormat texel, std::string_view name) {
  if (std::min(width, height) < 1 || std::max(width, height) > 32768 || slices > 2048) {
    fail_input("{}: its header says {} × {} texels in {} slices, which no bake has", name, width, height, slices);
  }
  const TextureShape shape{static_cast<int>(width), static_cast<int>(height), std::max(static_cast<int>(slices), 1),
                           slices > 0, texel};
  if (levels > static_cast<std::uint32_t>(shape.all_levels()))
    fail_input("{}: its header says {} mip levels, too many for {} × {} texels", name, levels, width, height);
  require_memory(3.0 * static_cast<double>(shape.level_bytes(0)), name, "bake it at a lower resolution");
  return shape;
}

void TextureLevels::add_level(const Texture& level, int exact_code) {
  char* bytes = levels.emplace_back(shape.level_bytes(static_cast<int>(levels.size())), '\0').data();
  if (!shape.texel.is_blocks)
    return each_sample(level, bytes, [](const char* from, char* to, auto size) { std::memcpy(to, from, size); });
  each_block(level, shape.slices, [&](std::size_t offset, const auto& at) {
    Block codes;
    for (int texel = 0; texel < 16; ++texel) codes[texel] = *at(texel);
    const std::uint64_t bits = encode_block(codes, exact_code);
    std::memcpy(bytes + offset, &bits, sizeof(bits));
  });
}

Texture finest_level(const TextureLevels& texture) {
  const TextureShape& shape = texture.shape;
  Texture finest(shape.width, shape.height * shape.slices, shape.texel.channels, shape.texel.sample);
  const char* bytes = texture.levels.front().data();
  if (!shape.texel.is_blocks) {
    each_sample(finest, bytes, [](char* to, const char* from, auto size) { std::memcpy(to, from, size); });
    return finest;
  }
  each_block(finest, shape.slices, [&](std::size_t offset, const auto& at) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes + offset, sizeof(bits));
    const Block codes = decode_block(bits);
    // Backwards, so that a texel inside the slice is written after any overhang that shares its place.
    for (int texel = 16; texel-- > 0;) *at(texel) = static_cast<char>(codes[texel]);
  });
  return finest;
}

}  // namespace riffle
