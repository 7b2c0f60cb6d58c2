#pragma once

#include "formats/raster.hpp"
#include "formats/texture.hpp"

namespace riffle {

/// All that Riffle asks of OpenImageIO. It lives in a module that is loaded on first use, because its hundreds of
/// shared libraries take longer to start than most bakes take to finish.
struct ImageModule {
  using SizeCheck = void (*)(double width, double height, std::string_view name);
  using Allocator = Texture (*)(double width, double height, int channels, Sample sample, std::string_view name);

  Raster (*read_raster)(const std::filesystem::path& path, SizeCheck require_fits);
  Texture (*read_texture)(const std::filesystem::path& path, Allocator allocate);
  void (*write_texture)(const std::filesystem::path& path, const Texture& texture);
};

const ImageModule& image_module();

}  // namespace riffle
