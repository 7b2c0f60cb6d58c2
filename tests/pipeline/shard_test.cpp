#include "support/terrain.hpp"

namespace riffle::test {
namespace {

constexpr const char* same_as_single = " && diff -r -x .riffle single out";

void require_shards_agree(const Workspace& here, const std::string& recipe) {
  INFO(recipe);
  here.ok("rm -rf single out part*");
  here.bake(recipe, "single");
  here.ok(std::string("seq 3 | xargs -P 3 -I{} riffle bake recipe.json -o out --shard {}/3") + same_as_single);
  CHECK(here.ok("riffle bake recipe.json -o out") == "out is up to date\n");

  here.ok("rm -r out; for i in 1 2 3; do riffle bake recipe.json -o part$i --shard $i/3 && cp -r part$i/. out; done");
  here.refuses("riffle check out", {"incomplete"}, 1);
  here.ok(std::string("riffle bake recipe.json -o out --assemble") + same_as_single);
}

}  // namespace

TEST_CASE("shards give the bytes of a single run, in one folder or copied together") {
  const Workspace here;
  const std::string sea = R"({"kind": "waves", "resolution": 32, "loop": {"frames": 7}, )";
  for (
      const std::string& recipe : std::vector<std::string>{
          sea + R"("outputs": ["displacement", "normal"], "format": "png"})",
          sea + R"("outputs": ["displacement", "normal"], "format": "ktx2", "target": "godot"})",
          sea + R"("outputs": ["displacement", "normal"], "target": "unity"})",
          sea +
              R"("outputs": ["displacement", "foam", "motion", "cusps", "patches"], "export": {"foam": {"layout": "atlas"}}})",
          small_river(here) +
              R"(, "resolution": 16, "loop": {"frames": 5}, "outputs": ["flow", "waves", "displacement", "cusps", "patches"]})",
          small_river(here) + R"(, "outputs": ["depth"]})",
          R"({"kind": "ripples", "model": "rings", "resolution": 32, "loop": {"frames": 2}, "outputs": ["normal", "height"]})",
          R"({"kind": "glass", "resolution": 32, "pane": {"size": [0.05, 0.05]}, "loop": {"frames": 5}, "outputs": ["normal", "drops"]})",
          R"({"kind": "splashes", "resolution": 16, "loop": {"frames": 5}, "outputs": ["opacity", "motion"]})",
          R"({"kind": "puddles", "resolution": 32, "loop": {"frames": 5}, "outputs": ["flood", "wetness", "depth"]})",
          R"({"kind": "streaks", "loop": {"frames": 4}, "outputs": ["sheets"]})",
          R"({"kind": "batch", "defaults": {"kind": "ripples", "resolution": 32, "outputs": ["spots"]}, "sweep": {"seed": [1, 2, 3, 4]}})"})
    require_shards_agree(here, recipe);
}

TEST_CASE("a shard writes only its share, and a missing, damaged or stale one is named and rerun alone") {
  const Workspace here;
  here.bake(R"({"kind": "waves", "resolution": 32, "loop": {"frames": 7}, "outputs": ["normal"]})", "single");
  const std::string bake = "riffle bake recipe.json -o out ";
  here.refuses(bake + "--assemble", {"no shard"});
  here.ok(bake + "--shard 2/3");
  CHECK(here.ok("ls out | xargs") == "manifest.json normal_0001.exr normal_0004.exr\n");
  here.refuses(bake + "--assemble", {"shard 1, 3 of 3"});
  here.ok(bake + "--shard 3/3 --set seed=1 && " + bake + "--shard 1/3 && echo >>out/normal_0004.exr");
  here.refuses(bake + "--assemble", {"shard 2, 3 of 3"});
  here.refuses("riffle check out", {"incomplete"}, 1);
  here.ok(bake + "--shard 2/3 && " + bake + "--shard 3/3" + same_as_single);

  // Without the receipts, a plain bake does the work again.
  here.ok("rm -r out; for i in 1 2; do " + bake + "--shard $i/3; done; rm -r out/.riffle && " + bake + same_as_single);
  for (const std::string shard : {"0/3", "4/3", "1", "1/0", "-1/2", "1/2x", "1/99999999999"})
    here.refuses(fmt::format("{}--shard={}", bake, shard), {"--shard"});
}

}  // namespace riffle::test
