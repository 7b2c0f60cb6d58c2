#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <riffle/inspect.hpp>

#include "bake/load.hpp"
#include "bake/pictures.hpp"
#include "bake/river/given_water.hpp"
#include "core/fail.hpp"
#include "formats/file.hpp"
#include "formats/mesh_file.hpp"
#include "formats/table.hpp"
#include "formats/volume.hpp"
#include "recipe/reader.hpp"

namespace riffle {
namespace {

Json describe(const Bounds& bounds) {
  const auto corner = [](const Triple& at) { return Json{rounded(at[0], 10), rounded(at[1], 10), rounded(at[2], 10)}; };
  return bounds.empty() ? Json() : Json{{"low", corner(bounds.low)}, {"high", corner(bounds.high)}};
}

Json describe(const Raster& raster) {
  Bounds range;
  std::size_t missing = 0;
  std::size_t not_finite = 0;
  for (int y = 0; y < raster.values.height(); ++y) {
    for (const double value : std::span(raster.values.row(y), raster.values.width())) {
      if (raster.is_nodata(value)) {
        ++missing;
      } else if (!std::isfinite(value)) {
        ++not_finite;
      } else {
        range.add(Triple{value * raster.full_scale.value_or(1), 0, 0});
      }
    }
  }
  const auto [factor, offset] = raster.to_metres.value_or(Point{1, 0});
  const bool is_shades = raster.full_scale && !raster.to_metres;
  Json json{{"kind", "heightmap"},
            {"format", raster.format},
            {"width", raster.values.width()},
            {"height", raster.values.height()}};
  json["range"] = range.empty()
                      ? Json()
                      : Json{rounded(range.low[0] * factor + offset, 9), rounded(range.high[0] * factor + offset, 9)};
  json["unit"] = is_shades                  ? fmt::format("codes of {}", *raster.full_scale)
                 : raster.has_doubtful_unit ? "unknown"
                                            : "m";
  json["nodata"] = !raster.nodata               ? Json()
                   : std::isnan(*raster.nodata) ? Json("nan")
                                                : Json(*raster.nodata * raster.full_scale.value_or(1));
  json["nodata_cells"] = missing;
  if (not_finite > 0) json["cells_not_finite"] = not_finite;
  const bool is_placed = raster.cell_size && raster.unplaced.empty();
  if (is_placed) {
    const auto [east, north] = *raster.cell_size;
    json["cell_size"] = east == north ? Json(east) : Json{east, north};
    json["origin"] = *raster.origin;
  }
  json["assumed"] = raster.remarks;
  if (!is_shades && !raster.to_metres && !raster.has_doubtful_unit) json["assumed"].push_back("values are metres");
  json["needs"] = Json::array();
  if (!is_placed)
    json["needs"].push_back(raster.unplaced.empty() ? "cell_size" : "reprojecting: it " + raster.unplaced);
  if (is_shades || raster.has_doubtful_unit) json["needs"].push_back("height_range or height_scale");
  return json;
}

Json inspect_image(const std::filesystem::path& file) {
  try {
    return describe(read_raster(file));
  } catch (const Error&) {
    // It may still be a picture to paint with. If it is damaged, this says so.
    const RawPicture picture = read_raw_picture({file, {}});
    if (picture.planes.size() < 3) throw;
    Json ranges;
    const double top = picture.top_code.value_or(1);
    for (const Plane& plane : picture.planes)
      ranges.push_back({rounded(range_of(plane).low * top, 5), rounded(range_of(plane).high * top, 5)});
    return {{"kind", "image"},
            {"width", picture.planes[0].width()},
            {"height", picture.planes[0].height()},
            {"channels", picture.planes.size()},
            {"ranges", ranges},
            {"unit", picture.top_code ? fmt::format("codes of {}", top) : "as stored"},
            {"assumed",
             {"values are data: colour tags are ignored, and alpha is not premultiplied",
              "it can paint a map, and is no heightmap"}}};
  }
}

Json inspect_mesh(const std::filesystem::path& file) {
  const MeshFile read = read_mesh(file);
  return {{"kind", "mesh"},
          {"format", read.format},
          {"vertices", read.mesh.vertices.size()},
          {"faces", read.mesh.faces.size()},
          {"has_colours", !read.mesh.colours.empty()},
          {"bounds", describe(bounds_of(read.mesh.vertices))},
          {"east_north_up", describe(bounds_of(read.mesh.vertices, Pose().shape()))},
          {"assumed", {"y is up, unless the recipe says z", "a unit is a metre"}}};
}

Json inspect_volume(const std::filesystem::path& file) {
  const Volume volume = read_volume(file);
  Json json{{"kind", "volume"}, {"format", "VDB"}, {"grids", Json::array()}};
  for (const auto& grid : volume.grids) {
    constexpr std::array classes{"unknown", "level set", "fog", "staggered"};
    json["grids"].push_back({{"name", grid->name},
                             {"type", grid->value_type},
                             {"class", classes[static_cast<std::size_t>(grid->grid_class)]},
                             {"voxel_size", grid->voxel_size},
                             {"active_voxels", static_cast<std::uint64_t>(grid->active_voxels)},
                             {"bounds", describe(grid->bounds)}});
  }
  try {
    const VolumeGrid& surface = find_surface(volume, "", file);
    json["surface"] = {{"name", surface.name}, {"inside", is_fog(surface) ? "above 0.5" : "below 0"}};
    for (const VolumeGrid* part : find_velocity(volume, "", file)) json["velocity"].push_back(part->name);
  } catch (const Error& error) {
    json["needs"] = {error.what()};
  }
  const auto space = volume.metadata.find(space_metadata);
  json["assumed"] = {space == volume.metadata.end() ? "y is up, unless the recipe says z"
                                                    : "it has the axes and units of " + space->second};
  return json;
}

Json inspect_table(const std::filesystem::path& file) {
  const std::string text = read_file(file, largest_table);
  const Table table(text, file.string());
  Json json{{"kind", "table"}, {"format", "CSV"}, {"rows", table.rows()}, {"columns", table.columns()}};
  try {
    Bounds positions;
    for (const Transform& instance : parse_instances(text, {{file, {}}, Space::generic, {}}))
      positions.add(instance({}));
    json["positions"] = describe(positions);
    json["assumed"] = {"angles are degrees", "x, y and z are east, north and up, unless the recipe names a space"};
  } catch (const Error& error) {
    // A table of other things is no fault, and a damaged one is.
    for (std::size_t row = 0; row < table.rows(); ++row) table.require_whole(row);
    json["needs"] = {error.what()};
  }
  return json;
}

Json inspect_recipe(const std::filesystem::path& file) {
  const LoadedJob loaded = load_job(Recipe{file.string(), {}});
  const auto& [origin, cell_size, width, height] = loaded.plan.grid;
  Json inputs = Json::array();
  for (const InputPath& input : loaded.job->inputs) inputs.push_back(input.shown);
  return {{"kind", "recipe"},
          {"bakes", loaded.job->common.kind},
          {"origin", origin},
          {"cell_size", cell_size},
          {"width", width},
          {"height", height},
          {"inputs", inputs},
          {"outputs", loaded.job->common.outputs},
          {"notes", loaded.job->notes}};
}

}  // namespace

std::string inspect(const std::filesystem::path& file, const std::string& raw_layout) {
  RawSettings layout;
  read_settings(parse_json(raw_layout, "the RAW layout"), binding_of(layout), file.string(), {});
  if (is_raw(file) || has_extension(file, {".asc"})) return format_json(describe(read_raster(file, layout)));
  if (is_mesh_file(file)) return format_json(inspect_mesh(file));
  if (has_extension(file, {".vdb"})) return format_json(inspect_volume(file));
  if (has_extension(file, {".csv", ".tsv"})) return format_json(inspect_table(file));
  return format_json(has_extension(file, {".json", ".jsonc"}) ? inspect_recipe(file) : inspect_image(file));
}

}  // namespace riffle
