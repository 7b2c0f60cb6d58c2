#include "core/filters.hpp"
#include "support/terrain.hpp"

namespace riffle::test {
namespace {

/// A uniform sheet 48 m square that flows towards 30°, with one octave, 64 frames in 4 s.
void bake_sheet(const Workspace& here, double scroll) {
  here.write("terrain.asc", ascii_grid(48, 48, 1, [](double x, double y) { return -0.002 * (0.866 * x + 0.5 * y); }));
  here.bake(fmt::format(R"({{"kind": "river", "terrain": {{"path": "terrain.asc"}}, "map_cell_size": 0.125,
      "edges": {{"west": {{"discharge": 53, "span": [0, 48], "depth": 1}}, "south": {{"discharge": 31, "span": [0, 48], "depth": 1}}}},
      "waves": {{"speed": 0, "octaves": [{{"size": 6, "scroll": {}, "period": 2}}]}},
      "outputs": ["flow", "height", "amplitude", "displacement", "normal", "patches"]}})",
                        scroll));
}

/// The shift in texels, within ±8, that best carries the middle of one frame onto another.
std::pair<int, int> best_shift(const Plane& from, const Plane& to) {
  std::pair<double, std::pair<int, int>> best{-1e9, {}};
  for (int north = -8; north <= 8; ++north) {
    for (int east = -8; east <= 8; ++east) {
      double sum = 0;
      for (int y = 160; y < 280; ++y) {
        for (int x = 160; x < 280; ++x) sum += from(x, y) * to(x + east, y + north);
      }
      best = std::max(best, {sum, {east, north}});
    }
  }
  return best.second;
}

}  // namespace

TEST_CASE("detail moves at the flow's speed and direction, stands, or travels upstream, as its scroll says") {
  for (const double scroll : {1.0, 0.0, -0.5}) {
    CAPTURE(scroll);
    const Workspace here;
    bake_sheet(here, scroll);
    const std::vector<Image> frames = here.frames("displacement");
    const Image flow = here.image("flow");
    REQUIRE(flow[1](220, 220) > 0.4F);
    for (const int frame : {3, 29, 60}) {
      constexpr double texels_per_metre_second = 8 * (8 / 16.0);
      const std::pair shift = best_shift(frames[frame][2], frames[(frame + 8) % 64][2]);
      CHECK(std::abs(shift.first - scroll * flow[0](220, 220) * texels_per_metre_second) < 0.75);
      CHECK(std::abs(shift.second - scroll * flow[1](220, 220) * texels_per_metre_second) < 0.75);
    }
  }
}

TEST_CASE("contrast is steady within 10% over a flow cycle, the loop closes, and normals are the geometry's") {
  const Workspace here;
  bake_sheet(here, 1);
  here.ok("riffle check out");
  const std::vector<Image> frames = here.frames("displacement");
  // A window one tile wide has nearly one phase, so phase noise cannot hide a dip there.
  Range contrast;
  for (const Image& frame : frames) {
    const auto rms = static_cast<float>(rms_of(resample(frame[2], {{0, 0}, 1, 384, 384}, {{190, 190}, 1, 48, 48})));
    contrast = contrast.with({rms, rms});
  }
  MESSAGE("contrast from ", contrast.low, " to ", contrast.high);
  CHECK((contrast.high - contrast.low) / (contrast.high + contrast.low) < 0.1);

  const Image height = here.image("height");
  const Image normal = here.image("normal");
  const auto along = [&](int x, int y, int east, int north) {
    const auto point = [&](int i, int j) {
      return std::array{0.125 * i + frames[0][0](i, j), 0.125 * j + frames[0][1](i, j),
                        0.0 + height[0](i, j) + frames[0][2](i, j)};
    };
    double product = 0;
    for (int axis = 0; axis < 3; ++axis)
      product += normal[axis](x, y) * (point(x + east, y + north)[axis] - point(x - east, y - north)[axis]) / 0.25;
    return std::abs(product);
  };
  for (int at = 100; at < 300; at += 7) CHECK(along(at, at, 1, 0) + along(at, at, 0, 1) < 2e-3);
}

}  // namespace riffle::test
