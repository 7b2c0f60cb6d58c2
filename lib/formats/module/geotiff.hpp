#pragma once

#include "formats/raster.hpp"

namespace riffle {

/// Gives `raster`, which holds a TIFF's samples, the placement, units and nodata that the file's tags state.
void read_geotiff_tags(const std::filesystem::path& path, Raster& raster);

}  // namespace riffle
