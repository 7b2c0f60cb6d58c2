#pragma once

#include "bake/river/site_settings.hpp"

namespace riffle {

struct Terrain {
  Placement place;
  double datum = 0;  // the lowest elevation
  Plane ground;      // above the datum; a wall where there is no data

  /// On another grid: averaged where that is coarser, and interpolated where it is finer.
  [[nodiscard]] Plane on(const Placement& grid) const;
  /// The elevation at a point, where there is ground.
  [[nodiscard]] std::optional<double> at(Point point) const;
};

/// Reads the heightmap that `settings` name, and fills in what its file says.
Terrain read_terrain(TerrainSettings& settings, std::vector<std::string>& notes);

/// Ground with its holes filled from around them.
Plane without_nodata(Plane ground);

/// Manning's n on `grid`, wherever `bed` is not a wall. An image covers `terrain`.
void read_roughness(const RoughnessMap& map, const Placement& terrain, const Placement& grid, const Plane& bed,
                    Plane& roughness);

/// Refuses a grid that has no cells, or more than the limits or the memory allow. `key` is the setting to change.
void require_grid_fits(double width, double height, double cell_size, double bytes_per_cell, const std::string& key);

}  // namespace riffle
