#include "formats/raster.hpp"

#include "core/fail.hpp"
#include "formats/file.hpp"
#include "formats/image_module.hpp"

namespace riffle {

bool is_raw(const std::filesystem::path& path) { return has_extension(path, {".raw", ".r8", ".r16", ".r32"}); }

Raster read_raster(const std::filesystem::path& path, const RawLayout& layout) {
  if (read_start(path, 1).empty()) fail_input("{}: the file is empty", path.string());
  if (is_raw(path)) return parse_raw_grid(read_file(path), path, layout);
  if (!has_extension(path, {".asc"})) return image_module().read_raster(path, require_raster_fits);

  Raster raster = parse_ascii_grid(read_file(path), path.string());
  const std::filesystem::path projection = std::filesystem::path(path).replace_extension(".prj");
  if (std::error_code ignored;
      is_regular_file(projection, ignored) && without_bom(read_start(projection, 16)).starts_with("GEOGC")) {
    raster.unplaced = fmt::format("is in degrees of longitude and latitude, by {}", projection.filename().string());
  }
  return raster;
}

}  // namespace riffle
