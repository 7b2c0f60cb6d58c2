#include "formats/raster.hpp"

#include "core/fail.hpp"
#include "formats/file.hpp"
#include "formats/image_module.hpp"

namespace riffle {

Raster read_raster(const std::filesystem::path& path) {
  if (read_start(path, 1).empty()) fail_input("{}: the file is empty", path.string());
  if (strcasecmp(path.extension().c_str(), ".asc") == 0) return parse_ascii_grid(read_file(path), path.string());
  return image_module().read_raster(path, require_raster_fits);
}

}  // namespace riffle
