#include "support/terrain.hpp"

namespace riffle::test {

TEST_CASE("values merge as defaults, preset, file and --set; objects merge and lists replace") {
  const Workspace here;
  here.bake(
      R"({"preset": "brook", "cell_size": 0.2, "map_cell_size": 0.2, "roughness": 0.05, "foam": {"amount": 2}, "outputs": ["depth"]})",
      "out", "--set roughness=0.06 --set waves.octaves.2.scroll=-0.5 --set edges.north=wall");
  CHECK(here.json("/recipe/foam") == R"({"amount":2.0,"lifetime":1.2})");
  CHECK(here.number("/recipe/roughness") == 0.06);
  CHECK(here.json("/recipe/outputs") == R"(["depth"])");
  CHECK(here.json("/recipe/waves/octaves") == R"([{},{},{"scroll":-0.5},{}])");
  CHECK(here.json("/recipe/edges") == R"({"west":{"discharge":0.4},"east":"open","south":"open","north":"wall"})");

  // The manifest's recipe bakes the same river again.
  here.bake(here.json("/recipe"), "again");
  CHECK(here.snapshot("again") == here.snapshot());
}

TEST_CASE("a new terrain drops what the preset placed, and paths follow the recipe or the shell") {
  const Workspace here;
  small_river(here);
  here.write("recipes/mine.json", R"({"preset": "rapids", "terrain": {"path": "../terrain.asc"}, "outputs": ["depth"],
                                      "sources": [{"position": [9, 12], "discharge": 3}]})");
  here.ok("riffle bake recipes/mine.json -o out");
  CHECK(here.number("/report/inflow") == doctest::Approx(3));
  CHECK(here.number("/grid/cell_size") == 0.5);
  CHECK(here.number("/recipe/roughness") == 0.04);
  here.ok("riffle bake recipes/mine.json -o shell --set terrain.path=terrain.asc");
  here.ok(
      R"(cd / && riffle bake "$OLDPWD/recipes/mine.json" -o "$OLDPWD/absolute" --set terrain.path="$OLDPWD/terrain.asc")");
  CHECK(here.snapshot("shell") == here.snapshot());
  CHECK(here.snapshot("absolute") == here.snapshot());
}

TEST_CASE("a recipe's faults are all named at once, with the file, key, value and mend") {
  const Workspace here;
  here.write("bad.json", R"({"preset": "rapids", "seed": 1.5, "format": "pgn", "foam": {"lifetime": -1, "amout": 1},
                             "sources": [{"position": [1], "radius": 2}], "edges": {"east": {"level": 1, "discharge": 2}}})");
  here.refuses("riffle validate bad.json",
               {"bad.json: seed: 1.5", "did you mean \"png\"", "foam.lifetime: -1 is out of range; give 0.05 to 600 s",
                "foam.amout: unknown key", "sources.0.position: [1]", "sources.0.discharge: missing",
                "edges.east: give either"});
  const auto refuses_text = [&](const std::string& text, const std::string& word) {
    here.write("bad.json", text);
    here.refuses("riffle validate bad.json", {"bad.json", word});
  };
  refuses_text(R"({"kind": "river", "seed": 1, "seed": 2})", "twice");
  refuses_text("{\"kind\": \"river\",\n\"seed\": }", "line 2");
  refuses_text(R"({"kind": "river", "seed": 1e999})", "1e999");
  refuses_text(std::string(100'000, '['), "nested");
  // A parser that looks back through the list after each item would take hours.
  std::string items;
  for (int item = 0; item < 1'000'000; ++item) items += "{},";
  refuses_text(R"({"kind": "river", "vortices": [)" + items + "{}]}", "too many");
  refuses_text("[]", "object");
  refuses_text("{}", "kind");
  refuses_text(R"({"kind": "rivr"})", "did you mean \"river\"");
  refuses_text(R"({"kind": "river"})", "terrain");
  here.refuses("riffle bake rapid -o out", {"did you mean \"rapids\""});
  here.refuses("riffle bake rapids -o out --set sources.3.discharge=1", {"item 3"});
  here.refuses("riffle bake rapids", {"--output"});
  here.refuses("riffle", {"command"});
  CHECK(here.run("riffle validate bad.json --json").out.find(R"("key": "terrain")") != std::string::npos);
}

TEST_CASE("a newcomer's slips are understood, or answered with the mend") {
  const Workspace here;
  here.write("recipe.json", small_river(here) + "}");
  const std::string printed = here.ok(R"(riffle bake recipe.json -o out --set outputs=["flow","depth"])");
  CHECK(here.json("/recipe/outputs") == R"(["flow","depth"])");
  CHECK(printed.find("outflow: ") != std::string::npos);
  CHECK(printed.find("…") == std::string::npos);

  here.refuses("riffle validate recipe.json --set terrain=land.png", {R"(expected {"path": "land.png")"});
  here.refuses("riffle bake terrain.asc -o out", {"terrain.asc is no recipe"});
  here.refuses("riffle inspect out/manifest.json", {"is a bake's manifest"});
  here.refuses("riffle new river", {"its presets are brook, fork, meander, rapids"});
  here.refuses("riffle decode out flwo -o flow.npy", {"it has flow, depth"});
  here.refuses("riffle bake recipe.json -o out --target unreal", {"riffle bake --help"});

  here.write("rocks.csv", "x,y,z\n900,0,0\n910,0,0\n920,0,0\n30,12,0\n930,0,0\n");
  const Run validated = here.run(
      "riffle validate recipe.json --set obstacles.0.position=[0,0,0] --set obstacles.0.instances.path=rocks.csv");
  CHECK(validated.status == 0);
  CHECK(validated.err.find("obstacle 0 (instances 1-3, 5): off the map") != std::string::npos);
}

TEST_CASE("values at their bounds give a sound bake or a refusal") {
  // The whole sweep takes minutes. These cases have each found a fault.
  const Workspace here;
  here.ok(fmt::format(
      "'{}' --riffle \"$(command -v riffle)\" 'shallow sea: layers.0.wind_speed' unreal: 'particles: layers.0.amp' "
      "'directed: paint.0.range' splines.0.discharge 'glass: loop.seconds'",
      (source_folder() / "tests/faults/bounds.py").string()));
}

TEST_CASE("progress is drawn on a terminal, and nowhere else") {
  const Workspace here;
  here.write("recipe.json", small_river(here) + R"(, "outputs": ["waves"]})");
  CHECK(here.run("riffle bake recipe.json -o out").err.empty());
  CHECK(here.ok("script -qec 'riffle bake recipe.json -o out --force' /dev/null </dev/null").find("[####") !=
        std::string::npos);
}

TEST_CASE("the example bakes, and passes its audit") {
  const Workspace here;
  here.ok(fmt::format("riffle bake '{}' -o out && riffle check out",
                      (source_folder() / "examples/valley/recipe.json").string()));
  CHECK(here.number("/report/outflow") == doctest::Approx(here.number("/report/inflow")).epsilon(0.005));
  // Another decoder reads the three previews.
  const std::string read = here.ok("oiiotool --info -v out/preview.png out/preview.webp out/preview_flow.png");
  CHECK(read.find("1280 x  720") != std::string::npos);
  CHECK(read.find("oiio:Movie: 1") != std::string::npos);
}

}  // namespace riffle::test
