#include "bake/river/mesh_output.hpp"

#include "formats/glb_writer.hpp"

namespace riffle {
namespace {

constexpr const char* mesh_file = "mesh.glb";

/// At the south-west corner of cell (x, y).
void add_vertex(WaterMesh& mesh, const river::Model& model, int x, int y, int step) {
  const river::Water& water = model.water;
  const auto [origin, cell_size, width, height] = water.place;
  const Vec2 corner{static_cast<float>(std::min(x, width)), static_cast<float>(std::min(y, height))};
  const auto value = [&](const Plane& plane, float east = 0, float north = 0) {
    return sample(plane, corner.x + east - 0.5F, corner.y + north - 0.5F);
  };
  const auto reach = static_cast<float>(step);
  const auto cell = static_cast<float>(cell_size);
  mesh.positions.push_back({corner.x * cell, corner.y * cell, value(water.height)});
  mesh.normals.push_back(
      normalized({value(water.height, -reach, 0) - value(water.height, reach, 0),
                  value(water.height, 0, -reach) - value(water.height, 0, reach), 2 * reach * cell}));
  mesh.uvs.push_back({corner.x / static_cast<float>(width), 1 - corner.y / static_cast<float>(height)});
  mesh.flows.push_back({value(water.flow[0]), value(water.flow[1])});
  mesh.scalars[0].values.push_back(value(water.depth));
  mesh.scalars[1].values.push_back(value(model.foam));
}

}  // namespace

void MeshSettings::describe(Fields& fields) {
  fields.add("step", step, "From one vertex to the next.").unit("map cells").within(1, 256);
}

FileOutput plan_mesh(const MeshSettings& settings, const Placement& grid) {
  constexpr double bytes_per_vertex = 84;  // with its two triangles
  return {"mesh",
          {mesh_file},
          8192 + bytes_per_vertex * (divide_up(grid.width, settings.step) + 1) *
                     (divide_up(grid.height, settings.step) + 1)};
}

void write_mesh(Sink& sink, const MeshSettings& settings, const river::Model& model, double datum, Space space) {
  const Placement& place = model.water.place;
  const int step = settings.step;
  Grid<bool> is_wet(divide_up(place.width, step), divide_up(place.height, step));
  parallel_for(is_wet.height(), [&](int row) {
    for (int y = row * step; y < std::min((row + 1) * step, place.height); ++y) {
      for (int x = 0; x < place.width; ++x) {
        if (model.mask(x, y) > 0) is_wet(x / step, row) = true;
      }
    }
  });

  WaterMesh mesh;
  mesh.origin = {place.origin[0], place.origin[1], datum};
  mesh.scalars = {{"_DEPTH", {}}, {"_FOAM", {}}};
  Grid<std::uint32_t> numbers(is_wet.width() + 1, is_wet.height() + 1);  // from 1
  const auto vertex = [&](int x, int y) {
    if (numbers(x, y) == 0) {
      add_vertex(mesh, model, x * step, y * step, step);
      numbers(x, y) = static_cast<std::uint32_t>(mesh.positions.size());
    }
    return numbers(x, y) - 1;
  };
  for (int y = 0; y < is_wet.height(); ++y) {
    for (int x = 0; x < is_wet.width(); ++x) {
      if (!is_wet(x, y)) continue;
      mesh.triangles.push_back({vertex(x, y), vertex(x + 1, y), vertex(x + 1, y + 1)});
      mesh.triangles.push_back({vertex(x, y), vertex(x + 1, y + 1), vertex(x, y + 1)});
    }
  }
  sink.write_file("mesh", mesh_file, encode_glb(mesh, space));
}

}  // namespace riffle
