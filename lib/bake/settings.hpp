#pragma once

#include <span>

#include "core/loop.hpp"
#include "formats/image_file.hpp"
#include "recipe/fields.hpp"

namespace riffle {

enum class Layout { sequence, atlas, array };
constexpr std::array<std::string_view, 3> names(Layout /*layout*/) { return {"sequence", "atlas", "array"}; }

/// Each has a row in bake/target.hpp.
enum class Target { generic, unreal, unity, unity_mobile, godot, threejs, blender, houdini, crest, hdrp, water2 };
constexpr std::array<std::string_view, 11> names(Target /*target*/) {
  return {"generic", "unreal",  "unity", "unity-mobile", "godot", "threejs",
          "blender", "houdini", "crest", "hdrp",         "water2"};
}

/// The texels of a KTX2 or DDS file.
enum class Storage { half, uint8, bc };
constexpr std::array<std::string_view, 3> names(Storage /*storage*/) { return {"half", "uint8", "bc"}; }

/// An output that a kind can write.
struct OutputName {
  std::string_view name;
  bool by_default;
  bool is_image;
  std::string_view help;
};

struct LoopSettings {
  std::optional<double> seconds;
  std::optional<int> frames;

  void describe(Fields& fields);
  [[nodiscard]] Loop resolve(double default_seconds, double frames_per_second) const;
};

struct Export {
  std::optional<Format> format;
  std::optional<Layout> layout;
  std::optional<int> resolution;
  std::optional<Storage> storage;

  void describe(Fields& fields);
};

struct Exports {
  std::span<const OutputName> outputs;
  std::vector<std::optional<Export>> each;

  void describe(Fields& fields);
  [[nodiscard]] Export of(std::string_view output) const;
};

/// The keys that every kind has.
struct CommonSettings {
  std::optional<std::string> schema;
  std::string kind;
  std::optional<std::string> preset;
  int seed = 0;
  Target target = Target::generic;
  std::vector<std::string> outputs;
  std::optional<Format> format;
  Layout layout = Layout::sequence;
  int gutter = 4;
  std::optional<Storage> storage;
  bool mips = true;
  std::optional<int> tile_size;
  bool material = true;
  LoopSettings loop;
  int resolution;
  Exports exports;

  CommonSettings(std::string_view kind_name, std::span<const OutputName> available, int default_resolution);
  void describe(Fields& fields);
  [[nodiscard]] bool wants(std::string_view output) const;
};

}  // namespace riffle
