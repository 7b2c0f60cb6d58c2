#include "bake/patch_output.hpp"

#include <nlohmann/json.hpp>

namespace riffle {
namespace {

/// In world coordinates. Boxes are rounded outward to the millimetre.
Json to_json(const surface::PatchTree& tree) {
  Json json{{"format", 1},
            {"vertices_per_side", surface::patch_cells + 1},
            {"origin", tree.origin},
            {"leaf_size", tree.leaf_size}};
  for (std::size_t level = 0; level < tree.levels.size(); ++level) {
    const auto [range, morph_start, morph_end] = tree.levels[level];
    json["levels"].push_back({{"size", std::ldexp(tree.leaf_size, static_cast<int>(level))},
                              {"range", rounded(range)},
                              {"morph_start", rounded(morph_start)},
                              {"morph_end", rounded(morph_end)}});
  }
  const std::array corner{tree.origin[0], tree.origin[1], tree.datum};
  json["nodes"] = Json::array();
  for (const surface::PatchNode& node : tree.nodes) {
    Json entry{{"level", node.level}, {"x", node.x}, {"y", node.y}};
    for (int axis = 0; axis < 3; ++axis) {
      entry["min"].push_back(std::floor((corner[axis] + node.box.low[axis]) * 1000) / 1000);
      entry["max"].push_back(std::ceil((corner[axis] + node.box.high[axis]) * 1000) / 1000);
    }
    entry["children"] = Json::array();
    for (int child = 0; child < std::popcount(node.children); ++child)
      entry["children"].push_back(node.first_child + child);
    json["nodes"].push_back(std::move(entry));
  }
  return json;
}

}  // namespace

void PatchSettings::describe(Fields& fields) {
  fields
      .add("detail_distance", detail_distance,
           "How far from the eye the finest level reaches. By default eight leaves.")
      .unit("m")
      .within(0.01, 1e6);
}

FileOutput plan_patches(const Placement& grid) {
  return {"patches", {"patches.json", "patches.bin"}, 4096 + 1.5 * static_cast<double>(grid.cells())};
}

surface::PatchTree write_patches(Sink& sink, const PatchSettings& settings, const Placement& grid, double datum,
                                 const std::function<surface::LeafBounds(int, int)>& bounds) {
  const double range = settings.detail_distance.value_or(8 * surface::patch_cells * grid.cell_size);
  surface::PatchTree tree = surface::build_patch_tree(grid, datum, range, bounds);
  sink.write_file("patches", "patches.json", format_json(to_json(tree)));
  sink.write_file("patches", "patches.bin", surface::encode_patch_tree(tree));
  return tree;
}

}  // namespace riffle
