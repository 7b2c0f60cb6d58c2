#include "bake/river/terrain_settings.hpp"

#include "core/fail.hpp"

namespace riffle {
namespace {

/// Engines put samples on vertices, so the map reaches half a cell past theirs.
TerrainFrame frame_of(const UnrealLandscape& landscape, const Raster& raster, const std::string& file) {
  if (raster.full_scale != 65535)
    fail_key("terrain.unreal", "a landscape is a 16-bit PNG or R16, and {} is {}", file, raster.format);
  const auto [east, north, up] = from_engine(Space::unreal, landscape.location);
  const Point cell{landscape.scale[0] / 100, landscape.scale[1] / 100};
  const double per_code = landscape.scale[2] / 100 / 128;
  return {{east - cell[0] / 2, north - (raster.values.height() - 0.5) * cell[1]},
          cell,
          {up - 32768 * per_code, up + 32767 * per_code}};
}

TerrainFrame frame_of(const UnityTerrain& terrain, const Raster& raster, const std::string& file) {
  if (std::min(raster.values.width(), raster.values.height()) < 2)
    fail_key("terrain.unity", "{} needs two samples or more on each side", file);
  const auto [east, north, up] = from_engine(Space::unity, terrain.position);
  const Point cell{terrain.size[0] / (raster.values.width() - 1), terrain.size[2] / (raster.values.height() - 1)};
  return {{east - cell[0] / 2, north - cell[1] / 2}, cell, {up, up + terrain.size[1]}};
}

std::array<double, 2> elevations_of(const TerrainSettings& settings, const Raster& raster, const std::string& file) {
  const double top = raster.full_scale.value_or(1);
  if (settings.height_range) return *settings.height_range;
  if (settings.height_scale) return {0, *settings.height_scale * top};
  if (raster.has_doubtful_unit) {
    fail_key("terrain.height_scale",
             "{} has its positions in feet, and does not say what its elevations are in; give 0.3048 for feet, or 1 "
             "for metres",
             file);
  }
  if (raster.to_metres) return {(*raster.to_metres)[1], (*raster.to_metres)[1] + (*raster.to_metres)[0] * top};
  if (raster.full_scale) {
    fail_key("terrain.height_range",
             "{} holds shades, not metres; give the elevations of black and white, such as [0, 80], or the metres in "
             "one code as height_scale",
             file);
  }
  return {0, 1};
}

TerrainFrame frame_of(TerrainSettings& settings, const Raster& raster, const std::string& file) {
  if (!settings.cell_size && !raster.unplaced.empty()) {
    fail_key("terrain.cell_size",
             "{} {}; reproject it to metres with north up, as with gdalwarp -t_srs and its UTM zone", file,
             raster.unplaced);
  }
  if (!settings.cell_size && !raster.cell_size) {
    fail_key("terrain.cell_size", "{} does not say how wide its texels are; give their width in metres", file);
  }
  Point cell = settings.cell_size ? Point{*settings.cell_size, *settings.cell_size} : *raster.cell_size;
  // Reprojection leaves rounding in a cell that is meant to be square.
  if (std::abs(cell[0] - cell[1]) * raster.values.height() < 1e-3 * cell[0]) settings.cell_size = cell[1] = cell[0];
  settings.origin = settings.origin.value_or(raster.origin.value_or(Point{}));
  return {*settings.origin, cell, elevations_of(settings, raster, file)};
}

}  // namespace

void RawSettings::describe(Fields& fields) {
  fields.add("size", size, "Samples across and down. By default it is square.").within(1, longest_side);
  fields.add("sample", sample, "By default `uint16`, or what `.r8`, `.r32` or the length says.");
  fields.add("byte_order", byte_order, "By default the one that gives smooth ground.");
  fields.add("first_row", first_row,
             "The edge that the file starts with. By default north, and south for a Unity terrain.");
}

void UnrealLandscape::describe(Fields& fields) {
  fields.add("location", location, "The landscape actor's X, Y and Z.").unit("cm").within(-farthest, farthest);
  fields.add("scale", scale, "The actor's scale.").within(0.1, 1e6);
}

void UnityTerrain::describe(Fields& fields) {
  fields.add("position", position, "The terrain object's x, y and z.").unit("m").within(-farthest, farthest);
  fields.add("size", size, "Its width, height and length.").unit("m").within(0.01, highest).required();
}

void TerrainSettings::describe(Fields& fields) {
  fields.add("path", path,
             "A heightmap: ESRI ASCII (`.asc`), GeoTIFF, PNG, EXR, or RAW (`.raw`, `.r16`, `.r32`, `.r8`).");
  fields.add("builtin", builtin, "In place of a file, one of the presets' valleys with its boulders.");
  fields.add("cell_size", cell_size, "The width of a texel, where the file does not say.")
      .unit("m")
      .within(finest_cell, coarsest_cell);
  fields.add("origin", origin, "The south-west corner, east and north. By default the file's, or [0, 0].")
      .unit("m")
      .within(-farthest, farthest);
  fields
      .add("height_range", height_range,
           "The elevations of black and white, or of 0 and 1. Unsigned integers need it or `height_scale`; other "
           "values are metres.")
      .unit("m")
      .within(-highest, highest);
  fields.add("height_scale", height_scale, "The elevation of one stored unit, such as 0.3048 for feet.")
      .unit("m")
      .within(1e-9, highest);
  fields.add("nodata", nodata, "Whether cells without data are walls, or open like an edge.");
  fields.add("nodata_value", nodata_value, "The stored value that means no data, where the file does not declare it.");
  fields.add("raw", raw, "The layout of a file without a header.");
  fields.add("unreal", unreal, "Places the heightmap as this Unreal landscape.");
  fields.add("unity", unity, "Places the heightmap as this Unity terrain.");
  const bool is_placed = cell_size || origin || height_range || height_scale;
  fields.demand(path.has_value() != builtin.has_value(), "give either a path to a heightmap or a builtin valley");
  fields.demand(!builtin || !(is_placed || nodata_value || raw || unreal || unity),
                "a builtin valley has its own size and place; the top-level cell_size sets the solve's");
  fields.demand(
      static_cast<int>(is_placed) + static_cast<int>(unreal.has_value()) + static_cast<int>(unity.has_value()) <= 1,
      "unreal and unity each give the cell size, origin and heights; remove the other keys that do");
  fields.demand(!(height_range && height_scale), "give height_range or height_scale, not both");
  fields.demand(!raw || !path || is_raw(path->file), "raw describes a file named .raw, .r8, .r16 or .r32");
  fields.demand(!height_range || (*height_range)[0] < (*height_range)[1], "height_range must run from low to high");
}

TerrainFrame frame_terrain(TerrainSettings& settings, const Raster& raster) {
  const std::string file = settings.path->file.string();
  const TerrainFrame frame = settings.unreal  ? frame_of(*settings.unreal, raster, file)
                             : settings.unity ? frame_of(*settings.unity, raster, file)
                                              : frame_of(settings, raster, file);
  const auto [narrow, wide] = std::minmax(frame.cell_size[0], frame.cell_size[1]);
  if (!(narrow >= finest_cell && wide <= coarsest_cell && std::abs(frame.origin[0]) <= farthest &&
        std::abs(frame.origin[1]) <= farthest)) {
    fail_input("{}: its cell size of {} m or its corner is beyond any map's", file, frame.cell_size[0]);
  }
  return frame;
}

}  // namespace riffle
