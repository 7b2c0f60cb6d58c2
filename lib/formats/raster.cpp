#include "formats/raster.hpp"

#include "core/fail.hpp"
#include "core/machine.hpp"
#include "formats/file.hpp"
#include "formats/image_module.hpp"

namespace riffle {

Raster read_raster(const std::filesystem::path& path) {
  if (read_start(path, 1).empty()) fail_input("{}: the file is empty", path.string());
  if (strcasecmp(path.extension().c_str(), ".asc") == 0) return parse_ascii_grid(read_file(path), path.string());
  return image_module().read_raster(path, require_raster_fits);
}

void require_raster_fits(double width, double height, std::string_view name) {
  if (std::max(width, height) > longest_side) {
    fail_input("{}: a grid of {} × {} cells is too large for memory; the limit is {} a side. Crop or downsample it",
               name, width, height, longest_side);
  }
  constexpr double bytes_per_cell = 16;  // as read, and as kept
  require_memory(width * height * bytes_per_cell, fmt::format("{}: a grid of {} × {} cells", name, width, height),
                 "crop or downsample it");
}

}  // namespace riffle
