#pragma once

#include "bake/river/terrain.hpp"
#include "river/water.hpp"

// Water that a user brings, in place of the solve.
namespace riffle {

/// A sheet's heights are above its datum.
struct GivenWater {
  river::Sheet sheet;
  double datum = 0;
  int frames = 1;
};

inline constexpr const char* space_metadata = "riffle_space";  // in a VDB that Riffle wrote: its axes and units

/// The mean of a FLIP simulation's frames. By default a cell is a voxel wide. A draft takes only a few frames.
GivenWater read_flip(const FlipSettings& settings, std::optional<double> cell_size, bool draft,
                     std::vector<InputPath>& inputs);

/// Its depth tapers to the banks.
GivenWater read_base_mesh(const BaseMeshSettings& settings, std::optional<double> cell_size,
                          std::vector<InputPath>& inputs);

/// Crops a sheet to its water, and adds dry margins on the sides that no flow crosses.
river::Sheet with_margins(const river::Sheet& sheet);

/// A bed under the water, and low banks around it.
Terrain make_bed(const GivenWater& water);

}  // namespace riffle
