#include "bake/river/site_settings.hpp"

namespace riffle {

void RoughnessMap::describe(Fields& fields) {
  fields.add("path", path, "A map of Manning's n. An image is stretched over the whole terrain.").required();
  fields.add("range", range, "The n of black and of white. An 8- or 16-bit image needs it.").within(0, 1);
}

void FlipSettings::describe(Fields& fields) {
  fields.add("path", path, "A VDB file, or a sequence with `####`, `%04d` or `$F4` for the frame's number.").required();
  fields.add("frames", frames, "The first and last frame of a sequence. By default all that there are.").within(0, 1e9);
  fields.add("surface", surface, "The level set or fog. By default `surface`, `phi`, or the only level set.");
  fields.add("velocity", velocity,
             "The vector grid, or the stem of `.x`, `.y` and `.z`. By default `vel`, `velocity`, `v`, or the only "
             "vector grid.");
  fields.add("velocity_scale", velocity_scale, "From the stored velocity to the file's units of length a second.")
      .within(1e-6, 1e6);
  pose.describe(fields);
  fields.demand(!frames || (*frames)[0] <= (*frames)[1], "frames must run from first to last");
}

void BaseMeshSettings::describe(Fields& fields) {
  fields
      .add("path", path,
           "The water's surface as OBJ, glTF or GLB. Vertex red and green are the direction east and north, about ½; "
           "blue is the share of `speed`.")
      .required();
  fields.add("speed", speed, "Where blue is 1.").unit("m/s").within(0, 100).required();
  fields.add("depth", depth, "Of the bed that is made where there is no terrain.").unit("m").within(0.01, 1000);
  fields.add("srgb", srgb, "Whether the file's colours are sRGB codes of the painted values, as in Blender's OBJ.");
  pose.describe(fields);
}

void SiteSettings::describe(Fields& fields) {
  fields.add("terrain", terrain, "The ground. Splines, `flip` and `base_mesh` make their own without it.");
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
  fields
      .add("splines", splines,
           "Channels to carve. They draw the water too, unless `sources`, `edges` or `initial_level` give some to "
           "solve.")
      .at_most(500);
  fields.add("carve", carve, "Whether splines cut the terrain.");
  fields.add("bank_slope", bank_slope, "The rise of carved banks over their run.").within(0.05, 20);
  fields.add("flip", flip, "A FLIP simulation to average, in place of the solve.");
  fields.add("base_mesh", base_mesh, "A painted surface, in place of the solve.");
  const int given =
      static_cast<int>(!splines.empty()) + static_cast<int>(flip.has_value()) + static_cast<int>(base_mesh.has_value());
  fields.demand(given <= 1, "splines, flip and base_mesh each give the whole river; keep one");
  fields.demand(carve || terrain, "without a terrain splines must carve their own bed; remove carve");
  fields.demand(!region || ((*region)[0] < (*region)[2] && (*region)[1] < (*region)[3]),
                "region is [west, south, east, north], with west before east and south before north");
}

}  // namespace riffle
