#include "core/filters.hpp"
#include "support/terrain.hpp"

namespace riffle::test {

TEST_CASE("flow reverses behind a rock, and foam trails from it") {
  const Workspace here;
  here.bake(small_river(here) + R"(, "outputs": ["flow", "depth", "foam"]})");
  const Image flow = here.image("flow");
  const Image foam = here.image("foam");
  CHECK(here.image("depth")[0](100, 24) == 0);
  CHECK(flow[0](80, 24) > 1);
  CHECK(flow[0](106, 24) < -0.1);
  CHECK(flow[0](150, 24) > 0.3);
  const auto across = [&](int x) {
    float sum = 0;
    for (int y = 16; y < 32; ++y) sum += foam[0](x, y);
    return sum;
  };
  CHECK(across(110) > 0.5F + 5 * across(70));
}

TEST_CASE("foam lies downstream of a jump and decays at its lifetime; waves stand in the rapids and not in the pool") {
  const Workspace here;
  here.write("terrain.asc",
             ascii_grid(400, 24, 0.25, [](double x, double /*y*/) { return 0.06 * std::clamp(50 - x, 0.0, 20.0); }));
  here.bake(R"({"kind": "river", "terrain": {"path": "terrain.asc"}, "roughness": 0.015, "foam": {"lifetime": 3},
                "edges": {"west": {"discharge": 6}, "east": {"level": 1.1}, "north": "wall", "south": "wall"},
                "outputs": ["flow", "depth", "foam", "amplitude"]})");
  const Image depth = here.image("depth");
  const Image foam = here.image("foam");
  int toe = 130;
  while (depth[0](toe + 1, 12) < depth[0](toe, 12) + 0.01F) ++toe;
  REQUIRE(toe < 200);
  CHECK(foam[0](toe - 12, 12) < 0.01F);
  CHECK(foam[0](toe + 8, 12) > 0.4F);
  const auto gathered = [&](int x) { return -std::log(1 - foam[0](x, 12)); };
  const float seconds = 3 / here.image("flow")[0](210, 12);
  CHECK(gathered(216) / gathered(204) == doctest::Approx(std::exp(-seconds / 3)).epsilon(0.05).scale(0));
  const Image amplitude = here.image("amplitude");
  CHECK(amplitude[0](110, 12) > 0.3F);
  CHECK(amplitude[0](380, 12) < 0.02F);
}

TEST_CASE("flow and height go on under the banks, the mask feathers, and no wave touches the bank") {
  const Workspace here;
  here.bake(small_river(here) + R"(, "outputs": ["flow", "height", "depth", "mask", "amplitude", "modulation"]})");
  const Image depth = here.image("depth");
  int bank = 24;
  while (depth[0](30, bank) > 0) ++bank;
  const Image height = here.image("height");
  const Image flow = here.image("flow");
  const Image mask = here.image("mask");
  for (int y = bank; y < bank + 4; ++y) {
    CHECK(std::abs(height[0](30, y) - height[0](30, 24)) < 0.02);
    CHECK(flow[0](30, y) > 0.1F);
  }
  CHECK(mask[0](30, 24) == 1);
  CHECK((mask[0](30, bank - 1) > 0.5F && mask[0](30, bank - 1) < 1));
  CHECK((mask[0](30, bank) > 0 && mask[0](30, bank) < 0.5F));
  CHECK(mask[0](30, bank + 3) == 0);
  for (const Plane& octave : here.image("amplitude")) {
    CHECK(octave(30, bank - 1) == 0);
    CHECK(octave(30, 24) > 0);
  }
  const Range phase = range_of(here.image("modulation")[1]);
  CHECK(phase.high - phase.low > 0.5F);
}

TEST_CASE("4,000 m of altitude changes no depth by a millimetre, and height keeps its millimetres in any format") {
  const Workspace here;
  const std::string recipe = small_river(here) + R"(, "outputs": ["height", "depth"]})";
  here.bake(recipe, "low");
  here.write("terrain.asc",
             ascii_grid(240, 48, 0.5, [](double x, double y) { return 4001 - 0.004 * x + 0.025 * square(y - 12); }));
  for (const std::string format : {"exr", "png"}) {
    here.bake(recipe, "high", "--set obstacles.0.position.2=4000 --set export.depth.format=exr --set format=" + format);
    CHECK(largest_difference(here.image("depth", "low"), here.image("depth", "high")) <= 1e-3);
    CHECK(largest_difference(here.image("height", "low"), here.image("height", "high", 4000)) <= 1e-3);
  }
}

TEST_CASE("a crop, a coarser solve and finer maps keep the river where it was") {
  const Workspace here;
  const std::string recipe = small_river(here) + R"(, "outputs": ["height", "depth"]})";
  here.bake(recipe, "whole");
  here.bake(recipe, "out", "--set region=[70,2,120,22] --set cell_size=1 --set map_cell_size=0.25");
  CHECK(here.json("/grid") == R"({"origin":[70.0,2.0],"cell_size":0.25,"width":200,"height":80})");
  CHECK(std::abs(here.image("height")[0](160, 40) - here.image("height", "whole")[0](220, 24)) < 0.03);
  CHECK(std::abs(here.image("depth")[0](160, 56) - here.image("depth", "whole")[0](220, 32)) < 0.06);
}

TEST_CASE("a river has the same bytes at 1, 2 and 7 threads, and on AVX2 and AVX-512") {
  const Workspace here;
  here.require_same_bytes(small_river(here) +
                          R"(, "cell_size": 0.25, "region": [20, 0, 90, 24], "loop": {"seconds": 0.5, "frames": 8},
      "sources": [{"position": [30, 12], "discharge": 1}],
      "outputs": ["flow", "height", "depth", "foam", "mask", "amplitude", "modulation", "waves", "displacement", "normal", "strain", "patches", "preview"]})");
}

}  // namespace riffle::test
