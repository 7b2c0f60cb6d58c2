#pragma once

#include <array>
#include <filesystem>
#include <string_view>

#include "formats/texture.hpp"

// A bake's own images. Nothing in a file says sRGB, premultiplies alpha, or holds a date.
namespace riffle {

enum class Format { exr, png, png16, tiff, tga };
constexpr std::array<std::string_view, 5> names(Format /*format*/) { return {"exr", "png", "png16", "tiff", "tga"}; }

constexpr std::string_view extension(Format format) {
  return std::array{".exr", ".png", ".png", ".tif", ".tga"}[static_cast<int>(format)];
}

/// `wide` asks EXR for full floats in place of halves.
constexpr Sample sample_of(Format format, bool wide) {
  return std::array{wide ? Sample::float32 : Sample::half, Sample::uint8, Sample::uint16, Sample::float32,
                    Sample::uint8}[static_cast<int>(format)];
}

/// Outside EXR two channels would mean grey and alpha, so they get an empty third.
constexpr int stored_channels(Format format, int channels) {
  return channels == 2 && format != Format::exr ? 3 : channels;
}

/// The codec follows the file's extension.
void write_image(const std::filesystem::path& path, const Texture& texture);
Texture read_image(const std::filesystem::path& path);

void write_exr(const std::filesystem::path& path, const Texture& texture);
Texture read_exr(const std::filesystem::path& path);
std::string encode_png(const Texture& texture);
Texture read_png(const std::filesystem::path& path);

/// Refuses, before allocating, a size that no bake has.
Texture allocate_texture(double width, double height, int channels, Sample sample, std::string_view name);

}  // namespace riffle
