// Real terrain that nobody here made. These are skipped where the data is absent.
#include <sstream>

#include "core/placement.hpp"
#include "formats/file.hpp"
#include "formats/image_file.hpp"
#include "support/terrain.hpp"

namespace riffle::test {
namespace {

double survey_error(const std::filesystem::path& survey, const Placement& grid, const Plane& depth,
                    const Plane& height) {
  std::istringstream rows(read_file(survey));
  rows.ignore(1000, '\n');
  double squares = 0;
  int count = 0;
  char comma = 0;
  for (double east = 0, north = 0, level = 0, model = 0;
       rows >> east >> comma >> north >> comma >> level >> comma >> model; ++count) {
    const Point at = grid.to_cells({east, north});
    std::pair nearest(1e9, 0.0F);
    for (int y = 0; y < grid.height; ++y) {
      for (int x = 0; x < grid.width; ++x) {
        if (depth(x, y) > 0.01F) nearest = std::min(nearest, {std::hypot(x - at[0], y - at[1]), height(x, y)});
      }
    }
    squares += square(nearest.second - level);
  }
  REQUIRE(count == 5);
  return std::sqrt(squares / count);
}

void require_merewether(const std::string& options) {
  const std::filesystem::path data = public_data("merewether");
  if (data.empty()) return;
  const Workspace here;
  here.ok(fmt::format("riffle bake '{}' -o out {} && riffle check out", (data / "recipe.json").string(), options));
  CHECK(here.number("/report/inflow") == doctest::Approx(19.7));
  CHECK(here.number("/report/outflow") == doctest::Approx(19.7).epsilon(0.01).scale(0));
  const Placement grid{
      {here.number("/grid/origin/0"), here.number("/grid/origin/1")}, here.number("/grid/cell_size"), 321, 416};
  const Image depth = here.image("depth");
  const Image height = here.image("height");
  const Image flow = here.image("flow");
  const double survey = survey_error(data / "surveyed_levels.csv", grid, depth[0], height[0]);

  const Texture stored = read_exr(data / "anuga_result.exr");
  Image anuga = make_image(grid.width, grid.height, 4);  // depth, level, east, north
  double both = 0;
  double either = 0;
  double differences = 0;
  double speeds = 0;
  std::vector<float> levels;
  for (int y = 0; y < grid.height; ++y) {
    for (int channel = 0; channel < 4; ++channel) {
      unpack_samples(stored.at(0, grid.height - 1 - y, channel), grid.width, 1, 0, stored.sample(),
                     anuga[channel].row(y));
    }
    for (int x = 0; x < 260; ++x) {
      if (std::max(depth[0](x, y), anuga[0](x, y)) > 0.05F) ++either;
      if (std::min(depth[0](x, y), anuga[0](x, y)) <= 0.05F) continue;
      ++both;
      levels.push_back(std::abs(height[0](x, y) - anuga[1](x, y)));
      differences += square(flow[0](x, y) - anuga[2](x, y)) + square(flow[1](x, y) - anuga[3](x, y));
      speeds += square(anuga[2](x, y)) + square(anuga[3](x, y));
    }
  }
  MESSAGE("survey ", survey, " m, overlap ", both / either, ", level ", quantile(levels, 0.5), " m, velocity ",
          std::sqrt(differences / speeds));
  CHECK(survey <= 0.16);
  CHECK(both / either >= 0.9);
  CHECK(quantile(levels, 0.5) <= 0.04);
  CHECK(std::sqrt(differences / speeds) <= 0.3);
}

}  // namespace

TEST_CASE("Merewether meets the survey and ANUGA's field") { require_merewether(""); }

TEST_CASE("Merewether meets them on the GPU too") {
  require_merewether(R"(--backend gpu --set 'outputs=["flow", "height", "depth"]')");
}

TEST_CASE("the Kootenai channel bakes with a rock in it") {
  const std::filesystem::path terrain = public_data("kootenai_channel.asc");
  if (terrain.empty()) return;
  const Workspace here;
  here.bake(fmt::format(
      R"({{"kind": "river", "terrain": {{"path": "{}"}}, "cell_size": 0.5, "edges": {{"east": {{"discharge": 8}}}},
                             "obstacles": [{{"path": "{}", "position": [556466, 5394954, 539], "scale": 3}}], "outputs": ["flow", "depth", "patches"]}})",
      terrain.string(), public_data("rock.obj").string()));
  here.ok("riffle check out");
  CHECK(here.number("/report/outflow") == doctest::Approx(8).epsilon(0.01));
  CHECK(here.image("depth")[0](52, 44) == 0);
  CHECK(here.image("depth")[0](60, 44) > 0.2F);
  CHECK(here.json("/inputs").find("\"path\":\"/") == std::string::npos);
}

}  // namespace riffle::test
