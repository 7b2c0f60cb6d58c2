#include "bake/river/site_settings.hpp"

namespace riffle {
namespace {

constexpr double finest_cell = 1e-3;
constexpr double coarsest_cell = 1e4;

}  // namespace

void TerrainSettings::describe(Fields& fields) {
  fields.add("path", path, "A heightmap: ESRI ASCII (`.asc`), PNG, EXR or TIFF.");
  fields.add("builtin", builtin, "In place of a file, one of the presets' valleys with its boulders.");
  fields.add("cell_size", cell_size, "The width of a texel. An image needs it.")
      .unit("m")
      .within(finest_cell, coarsest_cell);
  fields.add("origin", origin, "The south-west corner, east and north. By default the file's, or [0, 0].")
      .unit("m")
      .within(-farthest, farthest);
  fields
      .add("height_range", height_range,
           "The elevations of black and white, or of 0 and 1. An 8- or 16-bit image needs it; other values are metres.")
      .unit("m")
      .within(-highest, highest);
  fields.add("nodata", nodata, "Whether cells without data are walls, or open like an edge.");
  fields.add("nodata_value", nodata_value, "The stored value that means no data, where the file does not declare it.");
  fields.demand(path.has_value() != builtin.has_value(), "give either a path to a heightmap or a builtin valley");
  fields.demand(!builtin || !(cell_size || origin || height_range || nodata_value),
                "a builtin valley has its own size and place; the top-level cell_size sets the solve's");
  fields.demand(!height_range || (*height_range)[0] < (*height_range)[1], "height_range must run from low to high");
}

void RoughnessMap::describe(Fields& fields) {
  fields.add("path", path, "A map of Manning's n. An image is stretched over the whole terrain.").required();
  fields.add("range", range, "The n of black and of white. An 8- or 16-bit image needs it.").within(0, 1);
}

void ObstacleSettings::describe(Fields& fields) {
  fields.add("path", path, "An OBJ mesh.").required();
  fields.add("up", up, "The file's up axis. With `y`, its x, y and z become east, up and south.");
  fields.add("position", position, "Where the file's origin goes: east, north, up.")
      .unit("m")
      .within(-farthest, farthest);
  fields.add("rotation", rotation, "About the vertical, counter-clockwise seen from above.")
      .unit("°")
      .within(-360, 360);
  fields.add("scale", scale, "One factor, or one each for east, north and up before the rotation.").within(1e-6, 1e6);
}

river::Solid ObstacleSettings::place(const Mesh& mesh) const {
  const double* all = std::get_if<double>(&scale);
  return {&mesh, up == UpAxis::y, position, rotation,
          all != nullptr ? std::array{*all, *all, *all} : std::get<std::array<double, 3>>(scale)};
}

void SiteSettings::describe(Fields& fields) {
  fields.add("terrain", terrain, "The ground.");
  fields.add("region", region, "Crops the terrain to west, south, east, north, out to whole texels.")
      .unit("m")
      .within(-farthest, farthest);
  fields.add("cell_size", cell_size, "Of the solve. By default the terrain's.")
      .unit("m")
      .within(finest_cell, coarsest_cell);
  fields.add("map_cell_size", map_cell_size, "Of the maps. By default the solve's.")
      .unit("m")
      .within(finest_cell, coarsest_cell);
  fields.add("roughness", roughness, "Manning's n, or a map of it.").unit("s/m^⅓").within(0, 1);
  fields.add("obstacles", obstacles, "Rocks, piers and buildings.");
  fields.demand(!region || ((*region)[0] < (*region)[2] && (*region)[1] < (*region)[3]),
                "region is [west, south, east, north], with west before east and south before north");
}

}  // namespace riffle
