#include "core/fail.hpp"
#include "core/machine.hpp"
#include "formats/raster.hpp"

namespace riffle {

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
