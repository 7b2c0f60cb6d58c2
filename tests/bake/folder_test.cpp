#include "support/terrain.hpp"

namespace riffle::test {

TEST_CASE("a bake replaces and removes only its own files, with or without .riffle") {
  const Workspace here;
  const std::string recipe = small_river(here) + R"(, "outputs": ["flow", "depth"]})";
  here.bake(recipe);
  here.write("out/flow.exr.meta", "the engine's");
  here.write("out/mask.exr", "painted");
  here.ok("rm -r out/.riffle && riffle bake recipe.json -o out --set 'outputs=[\"depth\"]' && riffle check out");
  CHECK(here.ok("ls out") == "depth.exr\nflow.exr.meta\nmanifest.json\nmask.exr\n");

  const auto before = here.snapshot();
  here.refuses("riffle bake recipe.json -o out --force --set 'outputs=[\"mask\"]'",
               {"mask.exr", "not written by Riffle"});
  here.ok("ln -s ../rock.obj out/foam.exr");
  here.refuses("riffle bake recipe.json -o out --set 'outputs=[\"foam\"]'", {"foam.exr"});
  here.ok("rm out/foam.exr");
  here.refuses("riffle bake recipe.json -o out --set terrain.path=out/depth.exr --set terrain.cell_size=0.5",
               {"depth.exr", "is an input"});
  CHECK(here.snapshot() == before);

  here.write("web/manifest.json", R"({"name": "a web app"})");
  here.refuses("riffle bake recipe.json -o web", {"not a Riffle manifest"});
  here.write("web/manifest.json", R"({"format": 1, "outputs": {"x": {"files": ["../rock.obj"]}}})");
  here.refuses("riffle bake recipe.json -o web", {"../rock.obj"});
  here.refuses("riffle bake recipe.json -o rock.obj", {"is a file"});
}

TEST_CASE("a failed write leaves the earlier bake as it was, and a bake past the disk is refused before it starts") {
  const Workspace here;
  here.bake(small_river(here) + R"(, "outputs": ["depth"]})");
  const auto before = here.snapshot();
  for (const std::string format : {"exr", "png", "tiff"}) {
    here.refuses("ulimit -f 16; riffle bake recipe.json -o out --set 'outputs=[\"waves\"]' --set format=" + format,
                 {"cannot be written"}, 3);
  }
  here.refuses(
      "riffle bake recipe.json -o out --set 'outputs=[\"waves\"]' --set resolution=4096 --set format=tiff --set "
      "loop.frames=10000",
      {"disk"}, 3);
  CHECK(here.snapshot() == before);
  here.ok("riffle check out");
}

TEST_CASE("after a kill at any moment the folder is whole or says that it is not, and the next bake repairs it") {
  const Workspace here;
  const std::string recipe =
      small_river(here) + R"(, "outputs": ["depth", "waves"], "loop": {"frames": 4}, "resolution": 16})";
  here.bake(recipe, "fresh", "--set seed=1 --set loop.frames=3");
  int incomplete = 0;
  // The commit is a row of renames; strace kills the bake as it enters each one in turn, until one gets through.
  for (int rename = 1; rename < 20; ++rename) {
    here.bake(recipe);
    const auto before = here.snapshot();
    const Run killed =
        here.run(fmt::format("strace -fo /dev/null -e inject=/^rename:signal=KILL:when={} riffle bake recipe.json -o "
                             "out --set seed=1 --set loop.frames=3 --threads 1",
                             rename));
    if (killed.status == 0) break;
    const Run audit = here.run("rm -r out/.riffle; riffle check out");
    if (audit.status == 0) CHECK((here.snapshot() == before || here.snapshot() == here.snapshot("fresh")));
    if (audit.status != 0) CHECK(audit.out.find("incomplete") != std::string::npos);
    incomplete += audit.status;
    here.bake(recipe, "out", "--set seed=1 --set loop.frames=3");
    CHECK(here.snapshot() == here.snapshot("fresh"));
  }
  // Before each of three frames, and before the manifest. The depth does not change, and stays.
  CHECK(incomplete == 4);
}

TEST_CASE("two bakes into one folder take turns") {
  const Workspace here;
  here.write("recipe.json", small_river(here) + R"(, "outputs": ["depth", "waves"]})");
  here.ok(
      "riffle bake recipe.json -o out --set loop.frames=40 & riffle bake recipe.json -o out --set seed=1 && wait $! && "
      "riffle check out");
  CHECK(here.snapshot().size() == 2 + here.number("/recipe/loop/frames"));
}

TEST_CASE("check finds a loop that pops, and does not ask a splash to loop") {
  const Workspace here;
  here.bake(R"({"kind": "splashes", "size": 1, "resolution": 64, "outputs": ["motion"]})");
  here.ok("riffle check out && sed -i 's/\"loops\": false/\"loops\": true/' out/manifest.json");
  here.refuses("riffle check out", {"motion", "pops"}, 1);
}

TEST_CASE("check finds a missing, changed, cut or non-finite file") {
  const Workspace here;
  here.bake(small_river(here) + R"(, "outputs": ["flow", "depth", "mask", "foam", "patches"]})");
  here.ok(
      "cp out/mask.exr out/depth.exr && rm out/flow.exr && truncate -s 600 out/mask.exr && echo >>out/patches.json");
  here.ok("oiiotool out/foam.exr --addc 1e30 -d half -o out/foam.exr");
  here.refuses("riffle check out",
               {"flow.exr is missing", "depth.exr does not hold", "mask.exr: not a whole", "patches.json does not hold",
                "not finite"},
               1);
  here.refuses("riffle check .", {"not a bake"});
}

}  // namespace riffle::test
