#pragma once

#include "bake/river/terrain_settings.hpp"
#include "recipe/json.hpp"

namespace riffle {

/// Where the maps lie in an engine's world: that of the terrain where it came from one, or else `target`.
Json line_up(const std::optional<TerrainSettings>& terrain, Space target, const Placement& grid);

}  // namespace riffle
