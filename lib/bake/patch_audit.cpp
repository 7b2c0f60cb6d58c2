#include "bake/patch_audit.hpp"

#include <nlohmann/json.hpp>

#include "bake/baked.hpp"
#include "bake/reading.hpp"
#include "core/fail.hpp"
#include "formats/file.hpp"
#include "surface/patch_tree.hpp"

namespace riffle {
namespace {

using surface::patch_cells;
using surface::PatchNode;
using surface::PatchTree;

void audit_tree(const PatchTree& tree) {
  for (const PatchNode& node : tree.nodes) {
    const auto& [low, high] = node.box;
    for (int child = 0; child < std::popcount(node.children); ++child) {
      const surface::Box& inner = tree.nodes[node.first_child + child].box;
      for (int axis = 0; axis < 3; ++axis) {
        if (inner.low[axis] < low[axis] || inner.high[axis] > high[axis])
          fail_input("a box at level {} does not hold its child's", node.level);
      }
    }
    if (node.level + 1U < tree.levels.size() &&
        tree.levels[node.level + 1].morph_start - tree.levels[node.level].range <
            std::hypot(high[0] - low[0], high[1] - low[1], high[2] - low[2])) {
      fail_input("level {} starts to morph too near level {}, so they can crack", node.level + 1, node.level);
    }
  }
}

int side_of(const Json& manifest, const char* key) {
  const double cells = manifest.at("grid").at(key);
  if (cells < 1 || cells > 0x1p20) fail_input("the grid's {} of {} is not that of any bake", key, cells);
  return static_cast<int>(cells);
}

class Auditor {
 public:
  Auditor(const std::filesystem::path& folder, const Json& manifest, const PatchTree& tree)
      : folder_(folder),
        manifest_(manifest),
        tree_(tree),
        width_(side_of(manifest, "width")),
        height_(side_of(manifest, "height")) {}

  void audit_cover() const {
    std::optional<BakedImage> baked = open("depth");
    if (!baked) return;
    const Image depth = baked->cell(0);
    Grid<bool> covered(divide_up(width_, patch_cells), divide_up(height_, patch_cells));
    for (const PatchNode& node : tree_.nodes) {
      if (node.level == 0 && covered.contains(node.x, node.y)) covered(node.x, node.y) = true;
    }
    for (int y = 0; y < height_; ++y) {
      for (int x = 0; x < width_; ++x) {
        if (depth[0](x, y) > 0 && !covered(x / patch_cells, y / patch_cells))
          fail_input("no patch covers the water at texel {}, {}", x, height_ - 1 - y);
      }
    }
  }

  void audit_bounds() const {
    std::optional<BakedImage> baked_base = open("height");
    std::optional<BakedImage> moving = open("displacement");
    if (!baked_base && !moving) return;
    const Image base = baked_base ? baked_base->cell(0, tree_.datum) : make_image(width_, height_, 1);
    // Without its base a river's elevation is unknown, and only the sideways bounds can be judged.
    const int axes = baked_base || manifest_.at("kind") != "river" ? 3 : 2;
    const double cell_size = tree_.leaf_size / patch_cells;
    const auto audit_frame = [&](int frame, const Image& shift) {
      if (shift.size() != 3) fail_input("the displacement does not have three channels");
      const auto audit_texel = [&](const surface::Box& box, int x, int y) {
        const std::array rest{static_cast<float>((x + 0.5) * cell_size), static_cast<float>((y + 0.5) * cell_size),
                              base[0](x, y)};
        for (int axis = 0; axis < axes; ++axis) {
          const float moved = shift[axis](x, y);
          const float slack =
              (moving ? moving->rounding_error(moved) : 0) + (baked_base ? baked_base->rounding_error(rest[2]) : 0);
          const float excess = std::max(box.low[axis] - (rest[axis] + moved), rest[axis] + moved - box.high[axis]);
          if (excess > slack)
            fail_input("in frame {}, texel {}, {} lies {:.3g} m outside its patch's box", frame, x, height_ - 1 - y,
                       excess);
        }
      };
      for (const PatchNode& node : tree_.nodes) {
        if (node.level > 0) continue;
        for (int y = node.y * patch_cells; y < std::min((node.y + 1) * patch_cells, height_); ++y) {
          for (int x = node.x * patch_cells; x < std::min((node.x + 1) * patch_cells, width_); ++x)
            audit_texel(node.box, x, y);
        }
      }
    };
    if (!moving) return audit_frame(0, make_image(width_, height_, 3));
    for_each_run(moving->frames(), moving->reads_in_parallel(), [&](int first, int end) {
      BakedImage reader = *moving;
      for (int frame = first; frame < end; ++frame) audit_frame(frame, reader.cell(frame));
    });
  }

 private:
  [[nodiscard]] std::optional<BakedImage> open(const char* output) const {
    if (!manifest_["outputs"].contains(output)) return std::nullopt;
    BakedImage baked(folder_, manifest_["outputs"][output]);
    return baked.layout().width == width_ && baked.layout().height == height_ ? std::optional(std::move(baked))
                                                                              : std::nullopt;
  }

  const std::filesystem::path& folder_;
  const Json& manifest_;
  const PatchTree& tree_;
  int width_;
  int height_;
};

}  // namespace

void audit_patches(const std::filesystem::path& folder, const Json& manifest) {
  const PatchTree tree = surface::decode_patch_tree(read_file(folder / "patches.bin"), "patches.bin");
  audit_tree(tree);
  const Auditor auditor(folder, manifest, tree);
  auditor.audit_cover();
  auditor.audit_bounds();
}

}  // namespace riffle
