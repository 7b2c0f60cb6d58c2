#include "bake/river/line_up.hpp"

#include <nlohmann/json.hpp>

namespace riffle {

Json line_up(const std::optional<TerrainSettings>& terrain, Space target, const Placement& grid) {
  const Space space = terrain && terrain->unreal ? Space::unreal : terrain && terrain->unity ? Space::unity : target;
  const auto position = [&](Point at) {
    Triple placed = to_engine(space, {at[0], at[1], 0});
    for (double& part : placed) part = rounded(part, 13);
    return placed;
  };
  Triple size = position({grid.width * grid.cell_size, grid.height * grid.cell_size});
  for (double& part : size) part = std::abs(part);
  return {{"space", name_of(space)},
          {"centre", position(grid.centre((grid.width - 1) / 2.0, (grid.height - 1) / 2.0))},
          {"size", size},
          {"texel_size", grid.cell_size * axes_of(space).units_per_metre},
          {"north_west_texel", position(grid.centre(0, grid.height - 1))},
          {"south_west_texel", position(grid.centre(0, 0))}};
}

}  // namespace riffle
