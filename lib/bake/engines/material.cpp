#include "bake/engines/material.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "bake/baked.hpp"
#include "bake/engines/kit_text.hpp"
#include "bake/engines/water_mesh.hpp"
#include "bake/target.hpp"
#include "bake/writer.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"

namespace riffle {
namespace {

constexpr int largest_flipbook = 4096;  // texels a side: 180 MB as half floats with mips

const ImageOutput* find_image(const Plan& plan, std::string_view name) {
  const auto output = std::ranges::find(plan.images, name, &ImageOutput::name);
  return output == plan.images.end() ? nullptr : &*output;
}

struct Model {
  std::string_view name;
  std::vector<std::string> maps;

  [[nodiscard]] bool is_river() const { return name == "river"; }
};

/// The water that the plan's outputs are enough for.
std::optional<Model> model_of(const Plan& plan, const CommonSettings& common) {
  if (!common.material || rules_of(common.target).material.empty()) return std::nullopt;
  const auto has_all = [&](const Model& model) {
    return std::ranges::all_of(model.maps, [&](const std::string& map) { return find_image(plan, map) != nullptr; });
  };
  const Model river{"river", {"flow", "depth", "foam", "mask", "amplitude", "modulation", "waves"}};
  const Model sea{"sea", {"displacement", "normal", "foam"}};
  if (has_all(river) && find_image(plan, "height") != nullptr) return river;
  if (has_all(sea) && find_image(plan, "displacement")->border == Border::wrap) return sea;
  return std::nullopt;
}

std::string flipbook_name(const std::string& map) { return map + "_flipbook"; }

/// The output that the material samples for `map`.
const ImageOutput& source_of(const Plan& plan, const std::string& map) {
  const ImageOutput* copy = find_image(plan, flipbook_name(map));
  return copy != nullptr ? *copy : *find_image(plan, map);
}

bool is_one_atlas(const PageLayout& layout) { return layout.gutter > 0 && layout.pages() == 1; }

/// Whether each animated map is one atlas, and all still maps are cut alike.
bool is_playable(const Model& model, const Plan& plan, const CommonSettings& common) {
  const PageLayout first = lay_out(source_of(plan, model.maps[0]), common);
  return std::ranges::all_of(model.maps, [&](const std::string& map) {
    const ImageOutput& output = source_of(plan, map);
    const PageLayout layout = lay_out(output, common);
    if (output.loop) return is_one_atlas(layout);
    return layout.tile_size == first.tile_size &&
           (!layout.is_tiled() || (layout.width == first.width && layout.height == first.height));
  });
}

std::optional<Model> playable_model(const Plan& plan, const CommonSettings& common) {
  std::optional<Model> model = model_of(plan, common);
  return model && is_playable(*model, plan, common) ? model : std::nullopt;
}

std::string mesh_name(const PageLayout& layout, Tile tile) {
  return "water" + (layout.is_tiled() ? tile_suffix(tile) : "") + ".obj";
}

/// The manifest's `material`, and the text of each part's mesh.
std::vector<std::string> describe(const Model& model, const Plan& plan, const CommonSettings& common,
                                  const std::filesystem::path& folder, Json& manifest) {
  const Json outputs = manifest["outputs"];
  const ImageOutput& first = source_of(plan, model.maps[0]);
  const PageLayout layout = lay_out(first, common);
  const Point extent = first.extent.value_or(Point{});
  const std::vector<Tile> tiles =
      layout.is_tiled() ? outputs[first.name]["tiling"]["tiles"].get<std::vector<Tile>>() : layout.tiles();
  const auto still = [&](const char* name) { return std::move(BakedImage(folder, outputs[name]).cell(0)[0]); };
  const WaterMesh mesh =
      model.is_river() ? WaterMesh(layout, extent, still("height"), still("mask")) : WaterMesh(extent);
  const TargetRules rules = rules_of(common.target);
  std::vector<std::string> meshes(tiles.size());
  parallel_for(static_cast<int>(tiles.size()), [&](int index) { meshes[index] = mesh.obj(tiles[index], rules.space); });

  Json material = {{"model", model.name},
                   {"position", to_engine(rules.space, {plan.grid.origin[0], plan.grid.origin[1], 0})},
                   {"vertex_spacing", mesh.spacing()}};
  for (const std::string& map : model.maps) material["maps"][map] = source_of(plan, map).name;
  const int border = layout.is_tiled() ? layout.gutter : 0;
  const Point texel{extent[0] / layout.width, extent[1] / layout.height};
  material["tile_step"] = {layout.cell_width() * texel[0], layout.cell_height() * texel[1]};
  for (std::size_t index = 0; index < tiles.size(); ++index) {
    const PageLayout::Window window = layout.window(tiles[index]);
    Json part = {{"mesh", mesh_name(layout, tiles[index])},
                 {"tile", tiles[index]},
                 {"region",
                  {(window.west - border) * texel[0], (window.south - border) * texel[1],
                   (layout.cell_width() + 2 * border) * texel[0], (layout.cell_height() + 2 * border) * texel[1]}}};
    for (const std::string& map : model.maps) {
      const ImageOutput& output = source_of(plan, map);
      part["files"][map] = outputs[output.name]["files"][output.loop ? 0 : index];
    }
    material["parts"].push_back(part);
  }
  manifest["material"] = material;
  return meshes;
}

}  // namespace

void plan_material(Plan& plan, const CommonSettings& common, std::vector<std::string>& notes) {
  const std::optional<Model> model = model_of(plan, common);
  if (!model) return;
  const std::size_t own_images = plan.images.size();
  for (const std::string& map : model->maps) {
    ImageOutput copy = *find_image(plan, map);
    const PageLayout layout = lay_out(copy, common);
    if (!copy.loop || is_one_atlas(layout)) continue;
    const int across = static_cast<int>(std::ceil(std::sqrt(layout.cells)));
    const int room = std::min(largest_flipbook, rules_of(common.target).largest_page) / across - 2 * copy_gutter;
    copy.copy_as = export_of(copy, common);
    copy.copy_as.layout = Layout::atlas;
    copy.copy_as.resolution = std::min(layout.width, std::max(room / 8 * 8, 8));
    copy.copy_of = std::exchange(copy.name, flipbook_name(map));
    plan.images.push_back(copy);
  }
  if (is_playable(*model, plan, common)) return;
  plan.images.resize(own_images);
  notes.emplace_back(
      "there is no material: it needs all frames on one page, and tiled maps of one resolution; use fewer frames, or "
      "leave out the maps' own resolutions");
}

std::vector<BakedFile> planned_engine_files(const Plan& plan, const CommonSettings& common) {
  constexpr std::uintmax_t longest_text = 100'000;
  const std::optional<Model> model = playable_model(plan, common);
  std::vector<BakedFile> files;
  for (const std::string& name : kit_file_names(common.target, model.has_value()))
    files.push_back({name, longest_text});
  if (!model) return files;
  const PageLayout layout = lay_out(source_of(plan, model->maps[0]), common);
  for (const Tile tile : layout.tiles()) files.push_back({mesh_name(layout, tile), WaterMesh::most_bytes(layout)});
  return files;
}

void write_engine_files(const Plan& plan, const CommonSettings& common, const std::filesystem::path& folder,
                        Json& manifest) {
  std::vector<std::string> files;
  std::vector<std::string> hashes;
  const auto write = [&](const std::string& name, const std::string& text) {
    write_file(folder / name, text);
    files.push_back(name);
    hashes.push_back(hash_of(text));
  };
  if (const std::optional<Model> model = playable_model(plan, common)) {
    const std::vector<std::string> meshes = describe(*model, plan, common, folder, manifest);
    for (std::size_t part = 0; part < meshes.size(); ++part)
      write(manifest["material"]["parts"][part]["mesh"], meshes[part]);
  }
  write_kit(manifest, Owner::riffle, {}, write);
  if (!files.empty()) manifest["outputs"]["engine"] = file_entry(files, hashes);
}

}  // namespace riffle
