#pragma once

#include <array>
#include <string_view>

// The text files that go with a bake into each engine. Their templates are in lib/engines/.
namespace riffle {

/// What a file is written for.
enum class Each {
  bake,              // once, with or without a material
  material,          // once
  variant,           // the full material and the cheap one
  part_and_variant,  // both, for each mesh
  picture,           // each EXR, PNG, TIFF and TGA file of an image output
  container,         // each KTX2 and DDS file
  table,             // each CSV file
};

enum class Owner {
  riffle,  // listed in the manifest, and written anew by each bake
  engine,  // written only when absent, since the engine and its users change it
};

struct KitFile {
  std::string_view kit;
  std::string_view source;
  std::string_view name;  // * is the file or the mesh that it is for, and % the variant
  Each each;
  Owner owner = Owner::riffle;

  [[nodiscard]] constexpr bool is_of_material() const {
    return each == Each::material || each == Each::variant || each == Each::part_and_variant;
  }
};

inline constexpr auto kit_files = std::to_array<KitFile>({
    {"unreal", "unreal_import", "import_unreal.py", Each::bake},
    {"unreal", "water_maps", "water.hlsl", Each::material},
    {"unity", "water_maps", "water.hlsl", Each::material},
    {"unity", "unity_pass", "water_pass.hlsl", Each::material},
    {"unity", "unity_shader", "water%.shader", Each::variant},
    {"unity", "unity_shader_meta", "water%.shader.meta", Each::variant, Owner::engine},
    {"unity", "unity_material", "*%.mat", Each::part_and_variant, Owner::engine},
    {"unity", "unity_texture", "*.meta", Each::picture, Owner::engine},
    {"unity", "unity_container", "*.meta", Each::container, Owner::engine},
    {"godot", "water_maps", "water.gdshaderinc", Each::material},
    {"godot", "godot_shader", "water%.gdshader", Each::variant},
    {"godot", "godot_scene", "water%.tscn", Each::variant, Owner::engine},
    {"godot", "godot_texture", "*.import", Each::picture, Owner::engine},
    {"godot", "godot_table", "*.import", Each::table, Owner::engine},
    {"threejs", "water_maps", "water.glsl", Each::material},
    {"threejs", "threejs_water", "water.js", Each::material},
    {"blender", "blender_import", "import_blender.py", Each::material},
    {"houdini", "houdini_wrangle", "water.vfl", Each::material},
    {"houdini", "houdini_import", "import_houdini.py", Each::material},
});

}  // namespace riffle
