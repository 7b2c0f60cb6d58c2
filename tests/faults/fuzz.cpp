// libFuzzer's entry point for the parsers. scripts/fuzz runs it in a folder of small inputs and bakes, and names the
// parser in RIFFLE_FUZZ. Each must accept its bytes, or refuse them with an `Error`.
#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>
#include <riffle/bake.hpp>
#include <riffle/surface.hpp>

#include "bake/manifest.hpp"
#include "bake/river/obstacle_files.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"
#include "formats/raster.hpp"
#include "formats/texture_levels.hpp"
#include "surface/selection.hpp"

namespace riffle {
namespace {

const surface::Camera& camera() {
  static const surface::Camera view = [] {
    surface::Camera near = surface::Camera::perspective({2, 2, 5}, {16, 8, 0}, 60, 1.5);
    near.view_distance = 30;
    return near;
  }();
  return view;
}

/// The first byte chooses the file's name, and what the recipe states.
void raw_grid(std::string_view bytes) {
  if (bytes.empty()) return;
  const auto choice = static_cast<unsigned char>(bytes[0]);
  RawLayout layout;
  if ((choice & 4) != 0) layout.size = {32, 16};
  if ((choice & 8) != 0) layout.sample = static_cast<RawSample>(choice >> 6);
  if ((choice & 16) != 0) layout.byte_order = ByteOrder::big;
  if ((choice & 32) != 0) layout.first_row = FirstRow::south;
  parse_raw_grid(bytes.substr(1), std::array{"a.raw", "a.r8", "a.r16", "a.r32"}[choice & 3], layout);
}

void instances(std::string_view text) {
  InstanceSettings settings;
  settings.space = text.size() % 2 == 0 ? Space::generic : Space::unreal;
  parse_instances(text, settings);
}

void recipe(std::string_view text) {
  // Its paths stay in this folder.
  if (format_json(parse_json(text, "recipe")).find('/') != std::string::npos) return;
  write_file("recipe.json", text);
  validate({"recipe.json", {}});
}

void patches(std::string_view bytes) {
  const surface::PatchTree tree = surface::decode_patch_tree(bytes, "patches");
  if (surface::encode_patch_tree(tree) != bytes) std::abort();
  surface::Selector(tree, false).select(camera(), {});
}

void manifest(std::string_view text) {
  write_file(std::filesystem::path("bakes") / manifest_name, text);
  check("bakes");
  surface::Moment moment(surface::Water("bakes"), 0.3);
  std::ignore = moment.probe({16, 8});
  std::array<surface::Vertex, surface::patch_vertices> vertices{};
  if (const auto chosen = moment.select(camera()); !chosen.empty()) moment.vertices(chosen[0], camera().eye, vertices);
}

}  // namespace
}  // namespace riffle

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {  // NOLINT(readability-identifier-naming)
  using namespace riffle;
  static const std::map<std::string, void (*)(std::string_view)> parsers{
      {"asc", [](std::string_view text) { parse_ascii_grid(text, "grid"); }},
      {"raw", raw_grid},
      {"csv", instances},
      {"recipe", recipe},
      {"patches", patches},
      {"manifest", manifest},
      {"ktx2", [](std::string_view bytes) { finest_level(decode_ktx2(bytes, "texture")); }},
      {"dds", [](std::string_view bytes) { finest_level(decode_dds(bytes, "texture")); }},
  };
  static const char* const name = std::getenv("RIFFLE_FUZZ");
  static const auto parser = parsers.at(name != nullptr ? name : "recipe");
  try {
    with_threads(1, [&] { parser({data, size}); });
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
