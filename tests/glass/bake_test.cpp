#include <sstream>

#include "core/filters.hpp"
#include "core/math.hpp"
#include "formats/image_file.hpp"
#include "support/workspace.hpp"

namespace riffle::test {
namespace {

const std::string small_tile = R"({"kind": "glass", "pane": {"size": [0.12, 0.09], "tile": true}, "rain_rate": 50,
  "mist": {"rate": 8, "diameter": 0.00025}, "soak": 15, "resolution": 200, "loop": {"seconds": 2, "frames": 24},
  "outputs": ["normal", "thickness", "mask", "trail", "refraction", "drops"]})";

}  // namespace

TEST_CASE("glass: a tile has the same bytes at any thread count") { Workspace().require_same_bytes(small_tile); }

TEST_CASE("glass: a tile passes check, and its table holds the drops that its maps show") {
  const Workspace space;
  space.bake(small_tile);
  space.ok("riffle check out");
  CHECK(space.number("/outputs/mask/height") == 150);
  CHECK(space.number("/report/drops") > 4096);  // more than one thread's share

  const Plane mask = std::move(space.frames("mask")[7][0]);
  std::istringstream table(space.read("out/drops_0007.csv"));
  std::string row;
  std::getline(table, row);
  CHECK(row == "id,x,y,radius,volume,velocity_x,velocity_y,tail_x,tail_y");
  int large = 0;
  while (std::getline(table, row)) {
    std::ranges::replace(row, ',', ' ');
    double id = 0, x = 0, y = 0, radius = 0;
    std::istringstream(row) >> id >> x >> y >> radius;
    if (radius < 0.0015) continue;
    ++large;
    CHECK(mask(static_cast<int>(x / 0.0006), static_cast<int>(y / 0.0006)) > 0.6);
  }
  CHECK(large > 0);
}

TEST_CASE("glass: the GPU draws the same maps") {
  const Workspace space;
  space.bake(small_tile, "cpu", "--set loop.frames=2");
  space.bake(small_tile, "gpu", "--set loop.frames=2 --backend gpu");
  CHECK(largest_difference(space.frames("normal", "cpu")[1], space.frames("normal", "gpu")[1]) < 5e-3);
  CHECK(largest_difference(space.frames("thickness", "cpu")[1], space.frames("thickness", "gpu")[1]) < 5e-6);
}

TEST_CASE("glass: the preview shows the user's picture the right way up") {
  const Workspace space;
  Texture picture(32, 18, 3, Sample::uint8);
  for (int y = 0; y < 18; ++y) std::fill_n(picture.at(0, y, y < 9 ? 0 : 2), 32, '\xc8');
  write_image(space / "view.png", picture);
  space.bake(
      R"({"kind": "glass", "outputs": ["preview"], "loop": {"seconds": 1}, "soak": 2, "preview": {"background": "view.png"}})");
  CHECK(space.json("/inputs/0/path") == "\"view.png\"");
  const Texture still = read_image(space / "out/preview.png");
  const auto mean_code = [&](int y, int channel) {
    double sum = 0;
    for (int x = 0; x < still.width(); ++x) sum += static_cast<unsigned char>(*still.at(x, y, channel));
    return sum / still.width();
  };
  CHECK(mean_code(50, 0) > 150 + mean_code(50, 2));
  CHECK(mean_code(670, 2) > 150 + mean_code(670, 0));
}

TEST_CASE("glass: bad recipes are refused with their cause") {
  const Workspace space;
  space.write("broken.png", "not a picture");
  const auto refuses = [&](const std::string& options, const std::vector<std::string>& words) {
    space.refuses("riffle bake window -o out " + options, words);
  };
  refuses("--set pane.receding_angle=70", {"receding_angle", "advancing_angle"});
  refuses("--set merging.merge_distance=1.4", {"merge_distance", "attract_distance"});
  refuses("--set loop.seconds=0.2", {"loop.seconds", "too short"});
  refuses("--set wind.speed=0 --set mist.rate=0", {"wind", "no rain"});
  refuses("--set 'pane.size=[4,4]' --set soak=3600", {"pane", "limit"});
  refuses("--set preview.background=broken.png", {"preview.background", "broken.png"});
  refuses("--set pane.tilt=0 --set 'pane.size=[0.05,0.05]' --set soak=3600", {"pane", "floods"});
}

}  // namespace riffle::test
