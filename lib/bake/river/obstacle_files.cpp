#include "bake/river/obstacle_files.hpp"

#include <fmt/ranges.h>

#include <map>
#include <mutex>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"
#include "formats/mesh_file.hpp"
#include "formats/table.hpp"
#include "formats/volume.hpp"

namespace riffle {
namespace {

constexpr double most_faces = 1e9;  // over all instances

/// Most meshes never need their distance field, so OpenVDB is loaded on the first question.
InsideTest lazy_inside_test(const Mesh& mesh) {
  struct Field {
    std::once_flag made;
    InsideTest contains;
  };
  return [&mesh, field = std::make_shared<Field>()](const Triple& point) {
    std::call_once(field->made, [&] { field->contains = volume_module().make_inside_test(mesh); });
    return field->contains(point);
  };
}

}  // namespace

void Pose::describe(Fields& fields) {
  fields.add("up", up, "The file's up axis. With `y`, the default, its x, y and z become east, up and south.");
  fields.add("position", position, "Where the file's origin goes: east, north, up.")
      .unit("m")
      .within(-farthest, farthest);
  fields.add("rotation", rotation, "About the vertical, counter-clockwise seen from above.")
      .unit("°")
      .within(-360, 360);
  fields.add("scale", scale, "One factor, or one each for east, north and up before the rotation.").within(1e-6, 1e6);
}

Transform Pose::shape(Space native) const {
  const double* all = std::get_if<double>(&scale);
  const Space space = !up ? native : *up == UpAxis::y ? Space::threejs : Space::generic;
  return Transform::rotation(2, rotation) *
         Transform::scaling(all != nullptr ? Triple{*all, *all, *all} : std::get<Triple>(scale)) *
         Transform::from(space);
}

void InstanceSettings::describe(Fields& fields) {
  fields.add("path", path, "A CSV with a header, and a transform on each row.").required();
  fields.add("space", space, "Whose axes, units and order of rotations the rows are in.");
  fields.add(
      "ignore", ignore,
      "Columns of numbers that are not part of the transform. Text, `name`, `id` and `index` are ignored anyway.");
}

void ObstacleSettings::describe(Fields& fields) {
  fields.add("path", path, "An OBJ, glTF or GLB mesh, or a VDB level set.").required();
  pose.describe(fields);
  fields.add("grid", grid, "Which of a VDB's grids. By default `surface`, or the only level set.");
  fields.add("instances", instances,
             "Copies of the mesh. `rotation` and `scale` apply before each copy's transform, and `position` after.");
  fields.add("drop", drop, "Sets its lowest point on the ground under its middle, whatever elevation it was given.");
  fields.add("sink", sink, "The share of its height that is then pushed into the ground.").within(0, 1);
  fields.demand(drop || sink == 0, "sink is for obstacles that drop");
}

Mesh read_input_mesh(const InputPath& path, const std::string& grid, std::vector<InputPath>& inputs) {
  MeshFile file = read_mesh(path.file, grid);
  inputs.push_back(path);
  for (const std::filesystem::path& name : file.companions)
    inputs.push_back(
        {path.file.parent_path() / name, (std::filesystem::path(path.shown).parent_path() / name).generic_string()});
  return std::move(file.mesh);
}

Obstacles::Obstacles(const std::vector<ObstacleSettings>& settings, std::vector<InputPath>& inputs)
    : settings_(settings) {
  std::map<std::pair<std::filesystem::path, std::string>, Shape*> read;
  double faces = 0;
  for (int index = 0; index < std::ssize(settings); ++index) {
    const ObstacleSettings& obstacle = settings[index];
    const std::string key = fmt::format("obstacles.{}", index);
    Shape*& shape = read[{obstacle.path.file, obstacle.grid.value_or("")}];
    if (shape == nullptr) {
      shape = &shapes_.emplace_back();
      shape->mesh =
          under_key(key + ".path", [&] { return read_input_mesh(obstacle.path, obstacle.grid.value_or(""), inputs); });
      shape->contains = lazy_inside_test(shape->mesh);
    }
    std::vector<Transform> copies(1);
    if (const auto& table = obstacle.instances) {
      copies = under_key(key + ".instances.path",
                         [&] { return parse_instances(read_file(table->path.file, largest_table), *table); });
      inputs.push_back(table->path);
    }
    if ((faces += static_cast<double>(copies.size() * shape->mesh.faces.size())) > most_faces)
      fail_key(key, "the obstacles come to over {:g} faces; use a simpler mesh", most_faces);
    const Transform own = obstacle.pose.shape();
    for (int copy = 0; copy < std::ssize(copies); ++copy) {
      solids_.push_back(
          {&shape->mesh, Transform::translation(obstacle.pose.position) * copies[copy] * own, &shape->contains});
      origins_.push_back({index, obstacle.instances ? copy + 1 : 0});
    }
  }
}

void Obstacles::drop(const std::function<std::optional<double>(Point)>& ground) {
  parallel_for(static_cast<int>(solids_.size()), [&](int index) {
    const ObstacleSettings& obstacle = settings_[obstacle_of(index)];
    if (!obstacle.drop) return;
    river::Solid& solid = solids_[index];
    const Bounds bounds = bounds_of(solid.mesh->vertices, solid.to_world);
    const std::optional<double> under =
        ground({bounds.low[0] + bounds.size(0) / 2, bounds.low[1] + bounds.size(1) / 2});
    if (under)
      solid.to_world =
          Transform::translation({0, 0, *under - bounds.low[2] - obstacle.sink * bounds.size(2)}) * solid.to_world;
  });
}

std::string Obstacles::name_of(const std::vector<std::size_t>& solids) const {
  constexpr int most_runs = 12;
  std::map<int, std::vector<std::string>> instances;
  std::size_t first = 0;
  for (int run = 0; run < most_runs && first < solids.size(); ++run) {
    const auto [obstacle, instance] = origins_[solids[first]];
    std::size_t end = first + 1;
    while (end < solids.size() && solids[end] == solids[end - 1] + 1 && obstacle_of(solids[end]) == obstacle) ++end;
    std::vector<std::string>& runs = instances[obstacle];
    const int last = origins_[solids[end - 1]].instance;
    if (instance > 0) runs.push_back(last > instance ? fmt::format("{}-{}", instance, last) : std::to_string(instance));
    first = end;
  }
  std::vector<std::string> names;
  names.reserve(instances.size());
  for (const auto& [obstacle, runs] : instances)
    names.push_back(runs.empty() ? std::to_string(obstacle)
                                 : fmt::format("{} (instances {})", obstacle, fmt::join(runs, ", ")));
  return fmt::format("obstacle{} {}{}", names.size() > 1 ? "s" : "", fmt::join(names, ", "),
                     first < solids.size() ? fmt::format(" and {} more", solids.size() - first) : "");
}

}  // namespace riffle
