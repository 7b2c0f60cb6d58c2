#include "bake/keyed_interactions.hpp"

#include <nlohmann/json.hpp>

#include "bake/patch_lists.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "gpu/surface_stages.hpp"
#include "surface/water.hpp"

namespace riffle {
namespace {

using namespace surface;

constexpr const char* lists_file = "patch_lists.json";

/// Calls `add(east, north)` with each shift by whole tiles that brings a disc over the tile at the origin.
template <class Add>
void for_each_copy(double east, double north, double reach, double tile, const Add& add) {
  if (reach > 4 * tile)
    fail_key("interactions", "one reaches {:.3g} m, which is more than four tiles; shrink it, or raise size", reach);
  const auto first = [&](double at) { return static_cast<std::int64_t>(std::floor((at - reach) / tile)); };
  for (std::int64_t y = first(north); y <= first(north + 2 * reach); ++y) {
    for (std::int64_t x = first(east); x <= first(east + 2 * reach); ++x)
      add(-tile * static_cast<double>(x), -tile * static_cast<double>(y));
  }
}

/// Waves carry water over the tile's edge, so copies within `slack` of it count too.
Poses wrapped(const Poses& poses, double tile) {
  const double slack = tile / 4;
  const auto moved = [](auto point, double east, double north) {
    point[0] += east;
    point[1] += north;
    return point;
  };
  Poses copies;
  for (const Effect& effect : poses.effects) {
    for_each_copy(effect.centre[0], effect.centre[1], effect.ring + effect.radius + slack, tile,
                  [&](double east, double north) {
                    copies.effects.emplace_back(effect).centre = moved(effect.centre, east, north);
                  });
  }
  for (const Capsule& capsule : poses.capsules) {
    const double reach =
        std::hypot(capsule.to[0] - capsule.from[0], capsule.to[1] - capsule.from[1]) + capsule_reach * capsule.radius;
    for_each_copy(capsule.from[0], capsule.from[1], reach + slack, tile, [&](double east, double north) {
      copies.capsules.push_back(
          {moved(capsule.from, east, north), moved(capsule.to, east, north), capsule.radius, capsule.velocity});
    });
  }
  for (const Hull& hull : poses.hulls) {
    for_each_copy(hull.keel[0], hull.keel[1], hull.length + hull.beam + slack, tile, [&](double east, double north) {
      copies.hulls.emplace_back(hull).keel = moved(hull.keel, east, north);
    });
  }
  return copies;
}

void list_leaves(const PatchTree& tree, std::uint32_t index, const Deformers& deformers, Json& frame) {
  const PatchNode& node = tree.nodes[index];
  if (!node.box.meets(deformers.footprint_of_all)) return;
  for (int child = 0; child < std::popcount(node.children); ++child)
    list_leaves(tree, node.first_child + child, deformers, frame);
  if (node.level > 0) return;
  Touches touches;
  deformers.grow(node.box, &touches);
  if (touches.effects) frame["effect_nodes"].push_back(index);
  for (const std::uint32_t capsule : touches.capsules) frame["capsules"][capsule]["nodes"].push_back(index);
  for (const std::uint32_t hull : touches.hulls) frame["hulls"][hull]["nodes"].push_back(index);
}

}  // namespace

void plan_interactions(Plan& plan, const Keyframes& keyframes, const Loop& loop, bool repeats) {
  if (keyframes.empty()) return;
  keyframes.require_within(loop.seconds, repeats ? nullptr : &plan.grid);
  const bool loops = keyframes.loops({loop.seconds, repeats ? plan.grid.width * plan.grid.cell_size : 0});
  for (ImageOutput& output : plan.images) {
    if (output.loop && output.name != "waves") output.plays_once = !loops;
  }
  FileOutput& patches = *std::ranges::find(plan.files, "patches", &FileOutput::name);
  patches.files.emplace_back(lists_file);
  const std::size_t bodies = keyframes.capsules.size() + keyframes.hulls.size();
  const std::size_t effects = keyframes.effects.size() + 2 * keyframes.splashes.size() + 96 * bodies;
  patches.most_bytes += 160.0 * loop.frames * static_cast<double>(effects + 8);
}

KeyedInteractions::KeyedInteractions(const Keyframes& keyframes, const Placement& grid, const Plane* base, double datum,
                                     const Loop& loop)
    : keyframes_(keyframes), grid_(grid), base_(base), datum_(datum), loop_(loop), setting_{loop.seconds} {
  if (base == nullptr) {
    setting_.tile = grid.width * grid.cell_size;
  } else {
    setting_.level = [=](Point position) { return level_at(*base, grid, datum, position); };
  }
}

Poses KeyedInteractions::poses(int frame) const {
  Poses posed;
  keyframes_.pose(loop_.seconds * frame / loop_.frames, setting_, posed);
  for (Hull& hull : posed.hulls) hull.margin = least_hull_margin(grid_.cell_size);
  return base_ == nullptr ? wrapped(posed, setting_.tile) : std::move(posed);
}

Deformers KeyedInteractions::deformers(const Poses& posed) const {
  Deformers local;
  local.set(posed.view(), {grid_.origin[0], grid_.origin[1], datum_}, grid_.cell_size);
  return local;
}

Image KeyedInteractions::disturb(Compute& compute, Image displacement, int frame) const {
  if (keyframes_.empty()) return displacement;
  return gpu::deform(compute, std::move(displacement), base_, static_cast<float>(grid_.cell_size),
                     deformers(poses(frame)));
}

void KeyedInteractions::widen(Grid<LeafBounds>& leaves) const {
  if (keyframes_.empty()) return;
  const Grid<LeafBounds> undisturbed = leaves.clone();
  const auto size = static_cast<float>(patch_cells * grid_.cell_size);
  for (int frame = 0; frame < loop_.frames; ++frame) {
    const Deformers now = deformers(poses(frame));
    for_each_cell(leaves.width(), leaves.height(), [&](int x, int y) {
      const auto [has_water, lowest, highest, sideways] = undisturbed(x, y);
      // A vertex at the leaf's edge blends texels from beyond it.
      const float margin = sideways + size / patch_cells;
      const Vec2 corner = Vec2{static_cast<float>(x), static_cast<float>(y)} * size;
      const Box box{{corner.x - margin, corner.y - margin, lowest},
                    {corner.x + size + margin, corner.y + size + margin, highest}};
      const Box grown = now.grow(box);
      LeafBounds& all = leaves(x, y);
      all = {has_water, std::min(all.lowest, grown.low[2]), std::max(all.highest, grown.high[2]),
             std::max(all.sideways, sideways + (grown.high[0] - box.high[0]))};
    });
  }
}

void KeyedInteractions::write_lists(Sink& sink, const PatchTree& tree) const {
  if (keyframes_.empty()) return;
  std::vector<Json> frames(loop_.frames);
  parallel_for(loop_.frames, [&](int frame) {
    const Poses posed = poses(frame);
    Json& entry = frames[frame] = {{"time", rounded(loop_.seconds * frame / loop_.frames)}};
    entry.update(list_interactions(posed.view()));
    entry["effect_nodes"] = Json::array();
    for (const char* kind : {"capsules", "hulls"}) {
      for (Json& body : entry[kind]) body["nodes"] = Json::array();
    }
    if (!tree.nodes.empty()) list_leaves(tree, 0, deformers(posed), entry);
  });
  sink.write_file("patches", lists_file, Json{{"format", 1}, {"frames", frames}}.dump() + "\n");
}

}  // namespace riffle
