#pragma once

#include <bit>

#include "formats/texture.hpp"

// Textures as a GPU takes them, and the two containers that hold them so.
namespace riffle {

struct TexelFormat {
  Sample sample = Sample::uint8;
  int channels = 1;
  bool is_blocks = false;  // BC4 for one channel, BC5 for two

  bool operator==(const TexelFormat&) const = default;
  /// Of a texel, or of a block of 4 × 4.
  [[nodiscard]] std::size_t bytes() const { return (is_blocks ? 8 : size_of(sample)) * channels; }
};

/// The formats that Riffle writes, with their numbers in Vulkan and in DXGI.
struct KnownFormat {
  TexelFormat texel;
  std::uint32_t vulkan;
  std::uint32_t dxgi;
};
inline constexpr auto known_formats = std::to_array<KnownFormat>({
    {{Sample::uint8, 1}, 9, 61},
    {{Sample::uint8, 2}, 16, 49},
    {{Sample::uint8, 4}, 37, 28},
    {{Sample::uint16, 1}, 70, 56},
    {{Sample::half, 1}, 76, 54},
    {{Sample::half, 2}, 83, 34},
    {{Sample::half, 4}, 97, 10},
    {{Sample::float32, 1}, 100, 41},
    {{Sample::uint8, 1, true}, 139, 80},
    {{Sample::uint8, 2, true}, 141, 83},
});

struct TextureShape {
  int width = 1;
  int height = 1;  // of a slice
  int slices = 1;
  bool is_array = false;
  TexelFormat texel;

  /// From a file's header; refuses what no bake holds, and what would not fit in memory.
  static TextureShape checked(std::uint32_t width, std::uint32_t height, std::uint32_t slices, std::uint32_t levels,
                              TexelFormat texel, std::string_view name);

  [[nodiscard]] int all_levels() const { return std::bit_width(static_cast<unsigned>(std::max(width, height))); }
  /// Of all slices.
  [[nodiscard]] std::size_t level_bytes(int level) const {
    const auto units = [&](int side) { return divide_up(std::max(side >> level, 1), texel.is_blocks ? 4 : 1); };
    return texel.bytes() * units(width) * units(height) * slices;
  }
};

struct TextureLevels {
  TextureShape shape;
  std::vector<std::string> levels;  // the finest first, each slice by slice
  bool is_bottom_up = false;

  /// `level` has its slices one below another. In blocks, any sample that is `exact_code` stays exactly so.
  void add_level(const Texture& level, int exact_code);
};

/// With its slices one below another, and blocks decoded.
Texture finest_level(const TextureLevels& texture);

/// Decoding checks the place and size of every level, and keeps the finest. `name` opens any error.
std::string encode_ktx2(const TextureLevels& texture);
TextureLevels decode_ktx2(std::string_view bytes, std::string_view name);
std::string encode_dds(const TextureLevels& texture);
TextureLevels decode_dds(std::string_view bytes, std::string_view name);

/// Both containers are little-endian, as is every machine that Riffle builds on.
template <class Plain>
void append_bytes(std::string& bytes, const Plain& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

}  // namespace riffle
