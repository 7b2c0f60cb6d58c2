#pragma once

#include <array>
#include <filesystem>
#include <string_view>

#include "formats/texture.hpp"

// A bake's own images. Nothing in a file says sRGB, premultiplies alpha, or holds a date.
namespace riffle {

enum class Format { exr, png, png16, tiff, tga, ktx2, dds };
constexpr std::array<std::string_view, 7> names(Format /*format*/) {
  return {"exr", "png", "png16", "tiff", "tga", "ktx2", "dds"};
}

constexpr std::string_view extension(Format format) {
  return std::array{".exr", ".png", ".png", ".tif", ".tga", ".ktx2", ".dds"}[static_cast<int>(format)];
}

/// These hold mips, arrays and compressed blocks; see formats/texture_levels.hpp.
constexpr bool is_container(Format format) { return format == Format::ktx2 || format == Format::dds; }

/// The codec follows the file's extension. Containers are only read here: their finest level, slice below slice.
void write_image(const std::filesystem::path& path, const Texture& texture);
Texture read_image(const std::filesystem::path& path);

void write_exr(const std::filesystem::path& path, const Texture& texture);
Texture read_exr(const std::filesystem::path& path);
std::string encode_png(const Texture& texture);
Texture read_png(const std::filesystem::path& path);

/// Refuses, before allocating, a size that no bake has.
Texture allocate_texture(double width, double height, int channels, Sample sample, std::string_view name);

}  // namespace riffle
