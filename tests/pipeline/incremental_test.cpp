#include <riffle/bake.hpp>

#include "support/terrain.hpp"

namespace riffle::test {
namespace {

std::string small_recipe(const Workspace& here) {
  return small_river(here) + R"(, "outputs": ["flow", "depth", "waves"], "loop": {"frames": 4}, "resolution": 16})";
}

std::string status_of(const Workspace& here, const std::string& command) {
  const std::string printed = here.ok(command + " --json");
  const std::size_t start = printed.find("\"status\": \"") + 11;
  return printed.substr(start, printed.find('"', start) - start);
}

/// The files of `out` that `command` writes or replaces.
std::string rewritten_by(const Workspace& here, const std::string& command) {
  here.ok("touch -d 2001-01-01 out/* && " + command);
  return here.ok("find out -maxdepth 1 -type f -newermt 2002-01-01 -printf '%f\\n' | sort | xargs");
}

constexpr const char* rebake = "riffle bake recipe.json -o out";

}  // namespace

TEST_CASE("a bake is up to date by the content of its recipe, inputs and build, and not by their times") {
  const Workspace here;
  const std::string recipe = small_recipe(here);
  here.bake(recipe);
  const std::string listing = here.ok("find out -printf '%p %T@\\n'");
  CHECK(here.ok(rebake) == "out is up to date\n");
  CHECK(here.ok("find out -printf '%p %T@\\n'") == listing);

  here.write("recipe.json", "// only a comment\n" + recipe);
  here.ok("touch terrain.asc rock.obj out/* && mkdir moved && cp -r out recipe.json terrain.asc rock.obj moved");
  CHECK(status_of(here, std::string(rebake) + " --threads 1") == "up to date");
  CHECK(status_of(here, "riffle bake \"$PWD/moved/recipe.json\" -o moved/out") == "up to date");
  CHECK(status_of(here, std::string(rebake) + " --force") == "baked");

  // The same size and the same time.
  here.ok(
      "riffle bake recipe.json -o out && cp -p rock.obj old && sed 's/ 4$/ 5/' old >rock.obj && touch -r old rock.obj "
      "&& ! cmp old rock.obj");
  CHECK(status_of(here, rebake) == "baked");
  CHECK(status_of(here, std::string(rebake) + " --draft") == "baked");
  CHECK(status_of(here, rebake) == "baked");
  here.ok("cp $(command -v riffle) $(dirname $(command -v riffle))/libriffle_*.so moved");
  CHECK(status_of(here, "moved/riffle bake recipe.json -o out") == "up to date");
  CHECK(status_of(here, "echo >>moved/riffle && moved/riffle bake recipe.json -o out") == "baked");
  here.refuses(std::string("rm rock.obj && ") + rebake, {"rock.obj"});
}

TEST_CASE("a damaged output is rebuilt, and unchanged files keep their times") {
  const Workspace here;
  here.bake(small_recipe(here));
  const auto whole = here.snapshot();
  const std::string then_bake = std::string(" && ") + rebake;
  CHECK(rewritten_by(here, std::string(rebake) + " --force") == "\n");
  CHECK(rewritten_by(here, "rm -r out/.riffle" + then_bake) == "\n");
  CHECK(rewritten_by(here, "printf XY | dd of=out/flow.exr bs=1 seek=900 conv=notrunc && touch -d 2001-01-01 out/*" +
                               then_bake) == "flow.exr\n");
  CHECK(rewritten_by(here, "rm out/waves_0002.exr" + then_bake) == "waves_0002.exr\n");
  CHECK(rewritten_by(here, "rm out/manifest.json" + then_bake) == "manifest.json\n");
  CHECK(rewritten_by(here, "truncate -s 100 out/manifest.json" + then_bake) == "manifest.json\n");
  CHECK(rewritten_by(here, "truncate -s 50 out/.riffle/*" + then_bake) == "\n");
  CHECK(here.snapshot() == whole);
  CHECK(rewritten_by(here, std::string(rebake) + " --set seed=1") ==
        "manifest.json waves_0000.exr waves_0001.exr waves_0002.exr waves_0003.exr\n");

  const std::string unity = std::string(rebake) + " --set target=unity";
  here.ok(unity + " && echo '# edited' >>out/waves_0000.*.meta");
  CHECK(status_of(here, unity) == "up to date");
  CHECK(rewritten_by(here, "rm out/waves_0001.*.meta && " + unity).starts_with("waves_0001."));

  here.write("out/manifest.json", R"({"name": "a web app"})");
  here.refuses(rebake, {"not a Riffle manifest"});
}

TEST_CASE("changing only the waves or the target does not solve the river again, and gives the bytes of a fresh bake") {
  const Workspace here;
  // The solver reports its progress as "flow", and so would that output.
  here.write("recipe.json", small_river(here) + R"(, "outputs": ["depth", "waves"], "loop": {"frames": 4}})");
  const auto solves = [&](const std::string& folder, const std::vector<std::string>& overrides, bool force = false) {
    bool has_solved = false;
    BakeOptions options;
    options.force = force;
    options.progress = [&](std::string_view stage, double /*done*/) { has_solved |= stage == "flow"; };
    bake({here / "recipe.json", overrides}, here / folder, options);
    return has_solved;
  };
  const std::vector<std::string> restyled{"waves.octaves.0.amplitude=0.2", "target=unreal", "seed=4"};
  CHECK(solves("out", {}));
  CHECK_FALSE(solves("out", {restyled[0]}));
  CHECK_FALSE(solves("out", restyled));
  CHECK(solves("fresh", restyled));
  CHECK(here.snapshot() == here.snapshot("fresh"));
  CHECK(solves("out", restyled, true));
  here.ok("printf XY | dd of=out/.riffle/flow0.stage bs=1 seek=900 conv=notrunc");
  CHECK(solves("out", {}));
  CHECK(solves("out", {"edges.west.discharge=11"}));
}

TEST_CASE("a frame that is added to a FLIP sequence makes the bake stale") {
  const Workspace here;
  here.bake(small_river(here) + R"(, "cell_size": 1, "outputs": ["volume"]})", "frames");
  here.ok("cp frames/volume.vdb frames/1.vdb");
  here.bake(R"({"kind": "river", "flip": {"path": "frames/#.vdb"}, "outputs": ["depth"]})");
  CHECK(status_of(here, std::string(rebake) + " --depfile out.d") == "up to date");
  CHECK(here.read("out.d").find("frames/.") != std::string::npos);
  CHECK(status_of(here, std::string("cp frames/1.vdb frames/2.vdb && ") + rebake) == "baked");
}

TEST_CASE("--set takes any path from the shell's folder") {
  const Workspace here;
  here.write("recipes/wet.json", R"({"kind": "puddles"})");
  here.ok("oiiotool --create 8x8 3 -d uint8 -o stone.png");
  CHECK(here.ok("riffle validate recipes/wet.json --set material.albedo=stone.png --json").find("../stone.png") !=
        std::string::npos);
}

TEST_CASE("Make and Ninja bake again when an input changes, and only then") {
  const Workspace here;
  here.write("recipe.json", small_recipe(here));
  here.ok("mv rock.obj 'a #1 $rock: b.obj' && sed -i 's/rock.obj/a #1 $rock: b.obj/' recipe.json");
  here.write("Makefile", "m/manifest.json:\n\triffle bake recipe.json -o m --depfile m.d\n-include m.d\n");
  here.write("build.ninja",
             "rule bake\n command = riffle bake recipe.json -o n --depfile n.d\n depfile = n.d\n deps = gcc\n"
             " restat = 1\nbuild n/manifest.json: bake\n");
  for (int round = 0; round < 2; ++round) {
    CHECK(here.ok("make").find("baked") != std::string::npos);
    CHECK(here.ok("ninja").find("baked") != std::string::npos);
    here.ok("make -q && ninja | grep 'no work'");
    here.ok("sleep 0.02 && echo '# changed' >>'a #1 $rock: b.obj'");
  }
  here.ok("ninja -t clean && ninja && riffle check n");
  // An input that the recipe no longer names may go.
  here.ok("mv 'a #1 $rock: b.obj' rock.obj && sed -i 's/a #1 $rock: b.obj/rock.obj/' recipe.json && make");
}

TEST_CASE("names stay text in a depfile, and it replaces nothing else") {
  const Workspace here;
  here.bake(small_recipe(here));
  here.write("Makefile", "out/manifest.json:\n\t@echo stale\n-include out.d\n");
  for (const char* name :
       {"$(shell touch ran).obj", "a; touch ran", "`touch ran`.obj", "a=$(shell touch ran)",
        "a\n\ttouch ran\nb:", ".IGNORE", "lib(a)", "100%|*.obj", "a\\", "include", "it's \"a\" <b>&"}) {
    here.write(name, here.read("rock.obj") + "# " + std::to_string(std::strlen(name)) + "\n");
    here.write("name", name);
    INFO(std::string(name));
    const Run baked = here.run(std::string(rebake) + R"sh( --depfile out.d --set "obstacles.0.path=$(cat name)")sh");
    // A mesh is known by its extension.
    if (baked.status == 2) {
      here.ok(R"sh(cp recipe.json "$(cat name)" && riffle bake -o out --depfile out.d -- "$(cat name)")sh");
    }
    CHECK(here.ok(R"sh(touch -d tomorrow -- "$(cat name)" && make -s)sh") == "stale\n");
    CHECK_FALSE(std::filesystem::exists(here / "ran"));
  }
  here.write("notes.txt", "mine");
  for (const std::string taken : {"recipe.json", "terrain.asc", "out/flow.exr", "out/manifest.json", "notes.txt"})
    here.refuses(std::string(rebake) + " --depfile " + taken, {taken});
  here.refuses("riffle bake recipe.json -o 'a;b' --depfile out.d", {"Make cannot name"});
  CHECK(here.read("notes.txt") == "mine");
}

}  // namespace riffle::test
