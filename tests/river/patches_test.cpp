#include <set>

#include "bake/manifest.hpp"
#include "bake/patch_audit.hpp"
#include "core/fail.hpp"
#include "support/property.hpp"
#include "support/terrain.hpp"
#include "surface/patch_tree.hpp"

#include <nlohmann/json.hpp>

namespace riffle::test {

TEST_CASE("patches cover the water and nothing else, hold every frame, and check sees a box that does not") {
  const Workspace here;
  here.bake(small_river(here) + R"(, "map_cell_size": 0.125, "region": [30, 0, 70, 24], "loop": {"frames": 16},
                                    "outputs": ["height", "depth", "mask", "displacement", "patches"]})");
  here.ok("riffle check out");
  const surface::PatchTree tree = surface::decode_patch_tree(here.read("out/patches.bin"), "patches.bin");
  const Image mask = here.image("mask");
  std::set<std::pair<int, int>> wet;
  for (int y = 0; y < mask[0].height(); ++y) {
    for (int x = 0; x < mask[0].width(); ++x) {
      if (mask[0](x, y) > 0) wet.emplace(x / 16, y / 16);
    }
  }
  std::set<std::pair<int, int>> leaves;
  for (const surface::PatchNode& node : tree.nodes) {
    if (node.level == 0) leaves.emplace(node.x, node.y);
  }
  CHECK(leaves == wet);
  CHECK(leaves.size() < 20 * 12);
  const Json listed = Json::parse(here.read("out/patches.json"));
  REQUIRE(listed["nodes"].size() == tree.nodes.size());
  CHECK(listed["nodes"].back()["max"][0].get<double>() ==
        doctest::Approx(30 + tree.nodes.back().box.high[0]).epsilon(1e-4));

  const auto audit_with = [&](const std::function<void(surface::PatchTree&)>& damage) {
    surface::PatchTree damaged = tree;
    damage(damaged);
    here.write("out/patches.bin", encode_patch_tree(damaged));
    audit_patches(here / "out", read_manifest(here / "out"));
  };
  const auto lower = [](surface::PatchTree& damaged) {
    for (surface::PatchNode& node : damaged.nodes)
      node.box.high[2] = node.level == 0 ? (node.box.low[2] + node.box.high[2]) / 2 : node.box.high[2];
  };
  CHECK_THROWS_WITH(audit_with(lower), doctest::Contains("outside its patch's box"));
  CHECK_THROWS_WITH(audit_with([](auto& damaged) { damaged.levels[1].morph_start = damaged.levels[0].range; }),
                    doctest::Contains("crack"));
}

TEST_CASE("any tree has ranges that cannot crack, and a damaged patch file is refused or safe to walk") {
  CHECK(holds_for(100, [] {
    const Placement grid{{0, 0}, 0.5, *rc::gen::inRange(1, 300), *rc::gen::inRange(1, 300)};
    const auto cliff = static_cast<float>(*rc::gen::inRange(0, 200));
    const surface::PatchTree tree = surface::build_patch_tree(grid, 0, *rc::gen::inRange(1, 50), [&](int x, int y) {
      return surface::LeafBounds{(x + y) % 3 != 1, -cliff * static_cast<float>(x + 1), -cliff * static_cast<float>(x),
                                 0.3F};
    });
    for (const surface::PatchNode& node : tree.nodes) {
      if (node.level + 1U == tree.levels.size()) continue;
      const float diagonal = std::hypot(node.box.high[0] - node.box.low[0], node.box.high[1] - node.box.low[1],
                                        node.box.high[2] - node.box.low[2]);
      RC_ASSERT(tree.levels[node.level].range + diagonal <= tree.levels[node.level + 1].morph_start);
      RC_ASSERT(tree.levels[node.level].morph_end < tree.levels[node.level].range);
    }
    std::string bytes = encode_patch_tree(tree);
    RC_ASSERT(encode_patch_tree(surface::decode_patch_tree(bytes, "")) == bytes);
    RC_ASSERT_THROWS_AS(
        surface::decode_patch_tree(bytes.substr(0, *rc::gen::inRange<std::size_t>(0, bytes.size())), ""), Error);
    bytes[*rc::gen::inRange<std::size_t>(0, bytes.size())] = *rc::gen::arbitrary<char>();
    try {
      for (const surface::PatchNode& node : surface::decode_patch_tree(bytes, "").nodes) {
        RC_ASSERT(node.children == 0 || node.first_child + std::popcount(node.children) <= tree.nodes.size());
      }
    } catch (const Error& error) {
      RC_ASSERT(error.cause() == Cause::input);
    }
  }));
}

}  // namespace riffle::test
