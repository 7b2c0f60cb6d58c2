#include "formats/volume.hpp"

#include <fmt/ranges.h>

#include "formats/file.hpp"
#include "formats/module_loader.hpp"

namespace riffle {
namespace {

using Grids = std::vector<const VolumeGrid*>;
using Type = VolumeGrid::Type;

template <class Test>
Grids select(const Volume& volume, Type type, const Test& passes) {
  Grids found;
  for (const auto& grid : volume.grids) {
    if (grid->type == type && passes(*grid)) found.push_back(grid.get());
  }
  return found;
}

Grids named(const Volume& volume, Type type, const std::string& name) {
  return select(volume, type, [&](const VolumeGrid& grid) { return strcasecmp(grid.name.c_str(), name.c_str()) == 0; });
}

Grids velocity_named(const Volume& volume, const std::string& name) {
  if (Grids whole = named(volume, Type::vector, name); whole.size() == 1) return whole;
  for (const char* joint : {".", "_", ""}) {
    Grids parts;
    for (const char axis : {'x', 'y', 'z'}) {
      if (const Grids part = named(volume, Type::scalar, name + joint + axis); part.size() == 1)
        parts.push_back(part[0]);
    }
    if (parts.size() == 3) return parts;
  }
  return {};
}

[[noreturn]] void fail_to_find(const Volume& volume, std::string_view what, const std::string& name,
                               const std::filesystem::path& path) {
  std::vector<std::string> listed;
  for (const auto& grid : volume.grids) listed.push_back(fmt::format("\"{:.40}\" ({})", grid->name, grid->value_type));
  const std::string held = listed.empty() ? "no grids" : fmt::format("{}", fmt::join(listed, ", "));
  if (!name.empty()) fail_input("{}: it has no {} grid \"{}\"; it holds {}", path.string(), what, name, held);
  fail_input("{}: no one grid is plainly the {}; it holds {}. Name it in the recipe, or export it", path.string(), what,
             held);
}

}  // namespace

const VolumeModule& volume_module() {
  static const auto& module = load_module<VolumeModule>("volumes", "OpenVDB");
  return module;
}

Volume read_volume(const std::filesystem::path& path) {
  if (read_start(path, 4) != " BDV")
    fail_input("{}: not a VDB file; it is truncated or of another format", path.string());
  return volume_module().read(path);
}

const VolumeGrid& find_surface(const Volume& volume, const std::string& name, const std::filesystem::path& path) {
  std::vector<Grids> choices{named(volume, Type::scalar, name.empty() ? "surface" : name)};
  if (name.empty()) {
    choices.push_back(named(volume, Type::scalar, "phi"));
    choices.push_back(select(volume, Type::scalar,
                             [](const VolumeGrid& grid) { return grid.grid_class == VolumeGrid::Class::level_set; }));
    choices.push_back(select(volume, Type::scalar, [](const VolumeGrid& /*grid*/) { return true; }));
  }
  for (const Grids& choice : choices) {
    if (choice.size() == 1) return *choice[0];
  }
  fail_to_find(volume, "surface", name, path);
}

Grids find_velocity(const Volume& volume, const std::string& name, const std::filesystem::path& path) {
  for (const std::string& tried : name.empty() ? std::vector<std::string>{"vel", "velocity", "v"} : std::vector{name}) {
    if (Grids found = velocity_named(volume, tried); !found.empty()) return found;
  }
  Grids vectors = select(volume, Type::vector, [](const VolumeGrid& /*grid*/) { return true; });
  if (!name.empty() || vectors.size() != 1) fail_to_find(volume, "velocity", name, path);
  return vectors;
}

bool is_fog(const VolumeGrid& surface) {
  // Houdini labels any converted volume as fog, so a name that means a distance wins.
  if (surface.grid_class == VolumeGrid::Class::level_set || surface.name == "surface" || surface.name == "phi")
    return false;
  return surface.background == 0;
}

}  // namespace riffle
