#include "surface/patch_tree.hpp"

#include "core/parallel.hpp"

namespace riffle::surface {
namespace {

Grid<LeafBounds> merge_quads(const Grid<LeafBounds>& children) {
  return generate(divide_up(children.width(), 2), divide_up(children.height(), 2), [&](int x, int y) {
    LeafBounds all = children(2 * x, 2 * y);
    for (int child = 1; child < 4; ++child) {
      const LeafBounds& part = children.clamped(2 * x + child % 2, 2 * y + child / 2);
      all = {all.has_water || part.has_water, std::min(all.lowest, part.lowest), std::max(all.highest, part.highest),
             std::max(all.sideways, part.sideways)};
    }
    return all;
  });
}

/// A level's vertices must be done morphing where they meet the next level, and that level must not have begun.
/// Both hold if its morph starts at least one box diagonal past the finer level's range.
std::vector<PatchLevel> crack_free_levels(const std::vector<PatchNode>& nodes, std::size_t count, float finest_range) {
  constexpr float morph_share = 0.66F;
  std::vector<float> diagonals(count);
  for (const auto& [x, y, level, children, reserved, first_child, box] : nodes) {
    const float diagonal = std::hypot(box.high[0] - box.low[0], box.high[1] - box.low[1], box.high[2] - box.low[2]);
    diagonals[level] = std::max(diagonals[level], diagonal);
  }
  std::vector<PatchLevel> levels;
  float inner = 0;
  float range = finest_range;
  for (const float diagonal : diagonals) {
    const float start = mix(inner, range, morph_share);
    levels.push_back({range, start, mix(range, start, 0.01F)});
    inner = range;
    range += std::max(range, 1.01F * diagonal / morph_share);
  }
  return levels;
}

}  // namespace

PatchTree build_patch_tree(const Placement& grid, double datum, double finest_range,
                           const std::function<LeafBounds(int, int)>& bounds) {
  std::vector<Grid<LeafBounds>> pyramid;
  pyramid.push_back(generate(divide_up(grid.width, patch_cells), divide_up(grid.height, patch_cells), bounds));
  while (std::max(pyramid.back().width(), pyramid.back().height()) > 1) pyramid.push_back(merge_quads(pyramid.back()));

  PatchTree tree{grid.origin, datum, patch_cells * grid.cell_size, {}, {}};
  const auto add = [&](int level, int x, int y) {
    if (!pyramid[level].contains(x, y) || !pyramid[level](x, y).has_water) return false;
    const LeafBounds& reach = pyramid[level](x, y);
    const double size = std::ldexp(tree.leaf_size, level);
    const auto side = [&](int index, float margin) { return static_cast<float>(index * size + margin); };
    tree.nodes.push_back({static_cast<std::uint16_t>(x),
                          static_cast<std::uint16_t>(y),
                          static_cast<std::uint8_t>(level),
                          0,
                          0,
                          0,
                          {{side(x, -reach.sideways), side(y, -reach.sideways), reach.lowest},
                           {side(x + 1, reach.sideways), side(y + 1, reach.sideways), reach.highest}}});
    return true;
  };
  add(static_cast<int>(pyramid.size()) - 1, 0, 0);
  for (std::size_t index = 0; index < tree.nodes.size() && tree.nodes[index].level > 0; ++index) {
    const PatchNode parent = tree.nodes[index];
    tree.nodes[index].first_child = static_cast<std::uint32_t>(tree.nodes.size());
    for (int child = 0; child < 4; ++child) {
      if (add(parent.level - 1, 2 * parent.x + child % 2, 2 * parent.y + child / 2))
        tree.nodes[index].children |= 1 << child;
    }
  }
  tree.levels = crack_free_levels(tree.nodes, pyramid.size(), static_cast<float>(finest_range));
  return tree;
}

}  // namespace riffle::surface
