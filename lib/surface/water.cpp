#include "surface/water.hpp"

#include <nlohmann/json.hpp>

#include "bake/manifest.hpp"
#include "core/fail.hpp"
#include "core/filters.hpp"
#include "core/machine.hpp"
#include "formats/file.hpp"
#include "recipe/reader.hpp"

namespace riffle::surface {
namespace {

/// Kernels turn values into texel indices, so each is bounded here, once.
double number_in(const Json& object, const char* key, double least, double most) {
  const double value = object.at(key);
  if (!(value >= least && value <= most))
    fail_input("the manifest's {} of {} is outside {} to {}", key, value, least, most);
  return value;
}

Image bounded(Image image, std::size_t channels) {
  constexpr float largest_value = 1e7;
  if (image.size() != channels) fail_input("it has {} channels, and should have {}", image.size(), channels);
  for (const Plane& plane : image) {
    if (static_cast<double>(plane.stride()) * plane.height() > 0x1p31) fail_input("it has more than 2³¹ texels");
    for (int y = 0; y < plane.height(); ++y) {
      int wild = 0;
      for (int x = 0; x < plane.width(); ++x) wild += std::abs(plane(x, y)) <= largest_value ? 0 : 1;
      if (wild > 0) fail_input("it holds values that are not finite, or that no water has");
    }
  }
  return image;
}

}  // namespace

Flipbook::Flipbook(const std::filesystem::path& folder, const Json& entry, int layers, Loading loading)
    : loops_(entry.at("timing").at("loops")), baked_(folder, entry) {
  if (baked_.layers() != layers) fail_input("it has {} layers, and should have {}", baked_.layers(), layers);
  loop_ = {number_in(entry["timing"], "seconds", 1e-4, 1e6), baked_.frames()};
  cells_.resize(baked_.layout().cells);
  if (loading == Loading::on_demand) return;
  require_memory(12.0 * baked_.layout().width * baked_.layout().height * baked_.layout().cells, "the animation",
                 "bake fewer or smaller frames");
  for (int index = 0; index < baked_.layout().cells; ++index) cell(index);
}

const Image& Flipbook::cell(int index) const {
  const std::lock_guard lock(mutex_);
  if (cells_[index].empty()) cells_[index] = bounded(baked_.cell(index), 3);
  return cells_[index];
}

Blend Flipbook::at(double time, int layer) const {
  const double position = fraction(time / loop_.seconds) * loop_.frames;
  const int first = std::min(static_cast<int>(position), loop_.frames - 1);
  const int second = first + 1 < loop_.frames ? first + 1 : loops_ ? 0 : first;
  return {&cell(first * baked_.layers() + layer), &cell(second * baked_.layers() + layer),
          static_cast<float>(position - first)};
}

Water::Data::Data(const std::filesystem::path& folder, Loading loading)
    : name(folder.string()), is_patches_only(loading == Loading::patches_only) {
  const Json manifest = read_manifest(folder);
  try {
    if (is_incomplete(manifest)) fail_input("the bake was stopped before its end; bake again to repair it");
    const std::string kind = manifest.at("kind");
    if (kind != "river" && kind != "waves")
      fail_input("a bake of kind {} has no surface; expected river or waves", excerpt(kind));
    repeats = kind == "waves";
    read_grid(manifest);
    const Json& outputs = manifest["outputs"];
    for (const auto& item : outputs.items()) output_names.push_back(item.key());
    if (has("patches")) read_tree(folder, outputs["patches"]);
    if (repeats) {
      for (const Json& layer : manifest.at("recipe").at("layers")) {
        if (layer.contains("depth")) open_depth = std::min(open_depth, number_in(layer, "depth", 0, 1e6));
      }
    } else {
      if (has("height") && (has_tiles() || !has("displacement"))) read_keyframes(manifest.at("recipe"));
      read_river(folder, manifest, loading);
    }
    if (!tiles && !is_patches_only && has("displacement"))
      under_key("displacement", [&] { displacement.emplace(folder, outputs["displacement"], 1, loading); });
  } catch (const Json::exception& error) {
    fail_input("{}: the manifest is damaged: {}", name, error.what());
  } catch (const Error& error) {
    throw Error(error.cause(), name + ": " + error.what());
  }
}

void Water::Data::read_grid(const Json& manifest) {
  const Json& json = manifest.at("grid");
  grid = {json.at("origin"), number_in(json, "cell_size", 1e-6, 1e5),
          static_cast<int>(number_in(json, "width", 1, 0x1p20)),
          static_cast<int>(number_in(json, "height", 1, 0x1p20))};
  if (!(std::abs(grid.origin[0]) + std::abs(grid.origin[1]) <= 2 * farthest))
    fail_input("the manifest's origin of {} is not on any map", excerpt(json["origin"]));
}

void Water::Data::read_tree(const std::filesystem::path& folder, const Json& entry) {
  constexpr const char* file = "patches.bin";
  const std::string bytes = read_file(folder / file, 2e9);
  tree = decode_patch_tree(bytes, file);
  const Json& files = entry.at("files");
  if (entry.at("file_hashes").at(std::find(files.begin(), files.end(), file) - files.begin()) != hash_of(bytes))
    fail_input("{} does not hold what the manifest says; it was changed or damaged", file);
  if (tree.origin != grid.origin || std::abs(tree.leaf_size / (patch_cells * grid.cell_size) - 1) > 1e-9)
    fail_input("{} does not lie on the manifest's grid", file);
  datum = tree.datum;
}

void Water::Data::read_keyframes(const Json& recipe) {
  if (!recipe.contains("interactions")) return;
  read_settings(recipe["interactions"], binding_of(keyframes), "interactions", {});
  setting = {number_in(recipe.at("loop"), "seconds", 1e-3, 1e6), 0,
             [this](Point position) { return level_at(height[0], grid, datum, position); }};
}

void Water::Data::read_river(const std::filesystem::path& folder, const Json& manifest, Loading loading) {
  const Json& outputs = manifest["outputs"];
  const auto map = [&](const char* output, std::size_t channels, double above = 0) {
    if (!has(output)) return Image();
    return under_key(output, [&] { return bounded(BakedImage(folder, outputs[output]).cell(0, above), channels); });
  };
  // Floats keep millimetres only near a datum.
  if (has("height") && !has("patches")) datum = std::floor(range_of(map("height", 1)[0]).low);
  if (!is_patches_only || !keyframes.empty()) height = map("height", 1, datum);
  if (is_patches_only) return;
  depth = map("depth", 1);
  flow = map("flow", 2);
  if (!has_tiles()) return;

  amplitude = map("amplitude", most_octaves);
  modulation = map("modulation", 2);
  const Json& listed = manifest.at("octaves");
  if (listed.size() > most_octaves) fail_input("the manifest has more than {} octaves", most_octaves);
  for (std::size_t layer = 0; layer < listed.size(); ++layer) {
    const Json& own = listed.at(layer);
    const Octave octave{layer, number_in(own, "size", 1e-6, 1e6), number_in(own, "scroll", -4, 4),
                        number_in(own, "period", 1e-4, 1e6), number_in(own, "band_limit", 0, 1)};
    if (octave.band_limit > 0) octaves.push_back(octave);
  }
  under_key("waves", [&] { tiles.emplace(folder, outputs["waves"], static_cast<int>(listed.size()), loading); });
}

bool Water::Data::has_tiles() const { return has("waves") && has("flow") && has("amplitude") && has("modulation"); }

bool Water::Data::has(std::string_view output) const {
  return std::ranges::find(output_names, output) != output_names.end();
}

void Water::Data::require(std::initializer_list<std::string_view> outputs, std::string_view purpose) const {
  for (const std::string_view output : outputs) {
    if (!has(output)) fail_input("{}: {} the output \"{}\"; add it to the recipe's outputs", name, purpose, output);
  }
}

Shape Water::Data::shape_at(double time) const {
  const auto plane = [](const Image& image) { return image.empty() ? nullptr : image.data(); };
  Shape shape;
  shape.origin = {grid.origin[0], grid.origin[1], datum};
  shape.cell_size = static_cast<float>(grid.cell_size);
  shape.extent = Vec2{static_cast<float>(grid.width), static_cast<float>(grid.height)} * shape.cell_size;
  shape.repeats = repeats;
  shape.height = plane(height);
  shape.depth = plane(depth);
  shape.flow = flow.empty() ? nullptr : &flow;
  shape.open_depth = static_cast<float>(open_depth);
  shape.modulation = &modulation;
  for (const auto& [layer, size, scroll, period, band_limit] : octaves) {
    const Blend frames = shape.tiles[shape.octaves] = tiles->at(time, static_cast<int>(layer));
    shape.layers[shape.octaves++] = {frames.first,
                                     &amplitude[layer],
                                     static_cast<float>(band_limit),
                                     static_cast<float>(size),
                                     static_cast<float>(scroll),
                                     static_cast<float>(period),
                                     static_cast<float>(fraction(time / period))};
  }
  if (displacement) shape.displacement = displacement->at(time);
  if (displacement && repeats) {
    const double interval = displacement->loop().seconds / displacement->loop().frames;
    shape.earlier = displacement->at(time - interval / 2);
    shape.later = displacement->at(time + interval / 2);
    shape.frames_per_second = static_cast<float>(1 / interval);
  }
  return shape;
}

double level_at(const Plane& height, const Placement& grid, double datum, Point position) {
  const auto [x, y] = grid.to_cells(position);
  return datum + sample(height, static_cast<float>((x + 0.5) * height.width() / grid.width - 0.5),
                        static_cast<float>((y + 0.5) * height.height() / grid.height - 0.5));
}

Water::Water(const std::filesystem::path& folder, Loading loading) : data_(std::make_shared<Data>(folder, loading)) {}

Vector3 Water::origin() const { return {data_->grid.origin[0], data_->grid.origin[1], data_->datum}; }

Vector2 Water::extent() const {
  return {data_->grid.width * data_->grid.cell_size, data_->grid.height * data_->grid.cell_size};
}

bool Water::repeats() const { return data_->repeats; }

double Water::loop_seconds() const {
  const std::optional<Flipbook>& frames = data_->tiles ? data_->tiles : data_->displacement;
  return frames ? frames->loop().seconds : 0;
}

/// A level's triangles are twice its cells wide once it has begun to morph. The line through the steepest such corner
/// bounds them all, and has no steps.
double Water::Data::hull_margin(double distance) const {
  double cells = 1;
  const std::vector<PatchLevel>& levels = tree.levels;
  for (std::size_t level = 0; level < levels.size(); ++level)
    cells = std::max(cells, std::ldexp(2 * distance, static_cast<int>(level)) / levels[level].morph_start);
  return least_hull_margin(cells * grid.cell_size);
}

double Water::hull_margin(double distance) const { return data_->hull_margin(distance); }

}  // namespace riffle::surface
