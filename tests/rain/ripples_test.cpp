#include <set>
#include <sstream>

#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "rain/rings.hpp"
#include "rain/spot_ripples.hpp"
#include "rain/spots.hpp"
#include "support/workspace.hpp"

namespace riffle::test {
namespace {

using namespace rain;

/// The first layer's eastward tilt where the map is the same all over.
float tilt_at(float closeness, float progress) {
  Image spots = make_image(16, 16, 4);
  spots[0].fill(closeness);
  spots[1].fill(1);
  const Image normal = SpotRipples(spots, 0.25F, 1).normal({progress, 0, 0, 0});
  return normal[0](3, 5) / normal[2](3, 5);
}

/// The texels joined to (x, y) that are inside a spot, as offsets that do not wrap. They are cleared from `closeness`.
std::vector<std::array<int, 2>> take_spot(Plane& closeness, int x, int y) {
  std::vector<std::array<int, 2>> texels{{x, y}};
  closeness(x, y) = 0;
  for (std::size_t next = 0; next < texels.size(); ++next) {
    for (int near = 0; near < 9; ++near) {
      const std::array at{texels[next][0] + near % 3 - 1, texels[next][1] + near / 3 - 1};
      float& value = closeness(wrap(at[0], closeness.width()), wrap(at[1], closeness.height()));
      if (value > 0) texels.push_back(at);
      value = 0;
    }
  }
  return texels;
}

}  // namespace

TEST_CASE("a layer of ripples has the known values") {
  // 0.6 is a whole code. 0.75 is not, so that value comes from the two codes around it.
  CHECK(std::abs(tilt_at(0.6F, 0.5F) - 0.032447F) < 2e-6F);
  CHECK(std::abs(mix(tilt_at(191 / 255.0F, 0.5F), tilt_at(192 / 255.0F, 0.5F), 0.25F) - 0.092808F) < 1e-4F);
  CHECK(tilt_at(0.3F, 0.5F) == 0);
}

TEST_CASE("a spot's ring travels outward, with its front at its progress") {
  for (const float progress : {0.2F, 0.5F, 0.8F}) {
    int code = 1;
    while (std::abs(tilt_at(static_cast<float>(code) / 255, progress)) < 1e-5F) ++code;
    CHECK(std::abs(1 - static_cast<float>(code) / 255 - progress) < 0.006F);
  }
}

TEST_CASE("layers come in with the rain, and the default loop keeps their rates apart") {
  CHECK(ripple_intensity(0.6) == doctest::Approx(0.25).epsilon(0.01));
  CHECK(ripple_intensity(12.4) == doctest::Approx(0.75).epsilon(0.01));
  CHECK(ripple_intensity(200) == 1);
  const Workspace work;
  double last = 0;
  for (const std::string rate : {"0.5", "3", "12", "50"}) {
    work.bake(R"({"kind": "ripples", "resolution": 64, "loop": {"frames": 8}, "outputs": ["normal"], "rain_rate": )" +
              rate + "}");
    double slope = 0;
    for (const Image& frame : work.frames("normal")) slope += rms_of(frame[0]);
    CHECK(slope > 1.1 * last);
    last = slope;
  }
  CHECK(work.json("/ripples/cycles") == "[10,8,9,11]");
}

TEST_CASE("spots are whole, separate cones that point away from their centres") {
  for (const SpotPattern pattern : {SpotPattern{1, 0, 64}, SpotPattern{5, 1, 256}, SpotPattern{12, 2, 400}}) {
    const Image map = make_spots(pattern);
    Plane left = map[0].clone();
    std::set<float> starts;
    double covered = 0;
    float worst = 0;
    for (int texel = 0; texel < square(pattern.resolution); ++texel) {
      if (left(texel % pattern.resolution, texel / pattern.resolution) == 0) continue;
      const auto spot = take_spot(left, texel % pattern.resolution, texel / pattern.resolution);
      const auto count = static_cast<float>(spot.size());
      Vec2 centre;
      for (const auto [x, y] : spot) centre = centre + Vec2{static_cast<float>(x), static_cast<float>(y)} * (1 / count);
      const float radius = std::sqrt(count / std::numbers::pi_v<float>);
      for (const auto [x, y] : spot) {
        const Vec2 offset = Vec2{static_cast<float>(x), static_cast<float>(y)} - centre;
        const Vec2 direction{2 * map[1].wrapped(x, y) - 1, 2 * map[2].wrapped(x, y) - 1};
        worst = std::max(worst, length(direction * (radius * (1 - map[0].wrapped(x, y))) - offset));
        starts.insert(map[3].wrapped(x, y));
      }
      covered += count;
    }
    CHECK(worst < 0.5F);
    CHECK(starts.size() == square(pattern.across));
    CHECK(covered / square(pattern.resolution) > 0.35);
  }
}

TEST_CASE("all four channels of spots survive the PNG, read by another decoder") {
  const Workspace work;
  work.bake(R"({"kind": "ripples", "seed": 3, "resolution": 96, "spots_across": 12, "outputs": ["spots"]})");
  const Image map = make_spots({12, 3, 96});
  std::istringstream dump(work.ok("oiiotool --no-autopremult --dumpdata out/spots.png"));
  int texels = 0;
  int wrong = 0;
  for (std::string line; std::getline(dump, line);) {
    const std::size_t start = line.find("Pixel (");
    if (start == std::string::npos) continue;
    std::istringstream codes(line.substr(line.find(':', start) + 1));
    for (const Plane& plane : map) {
      int code = -1;
      codes >> code;
      wrong += code == std::lrint(255 * plane(texels % 96, 95 - texels / 96)) ? 0 : 1;
    }
    ++texels;
  }
  CHECK(texels == 96 * 96);
  CHECK(wrong == 0);
}

TEST_CASE("true rings travel outward at the group speed, keep the water's level, and leave a calm centre") {
  const RingField field({0.512, 256, {1, 50}, 0.8}, {0.008}, {{{0.257F, 0.257F}, 0, 0}});
  const auto radius = [&](int frame) {
    const Plane height = field.height(frame);
    CHECK(std::abs(mean_of(height)) < 0.01 * rms_of(height));
    CHECK(std::abs(height(133, 128)) < 0.03 * range_of(height).high);
    double moment = 0;
    double energy = 0;
    for (int step = 0; step < 128; ++step) {
      energy += step * square(height(128 + step, 128));
      moment += step * square(height(128 + step, 128)) * step * 0.002;
    }
    return moment / energy;
  };
  // No ripple's energy is slower than 0.178 m/s.
  const double speed = (radius(25) - radius(15)) / 0.2;
  CHECK(speed > 0.17);
  CHECK(speed < 0.23);
}

TEST_CASE("rings wrap around the tile and the loop, and add up") {
  const RingTile tile{0.128, 64, {0.4, 20}, 0.8};
  const Landing middle{{0.064F, 0.064F}, 2, 0};
  const Landing corner{{0, 0}, 17, 0};
  const Plane first = RingField(tile, {0.008}, {middle}).height(7);
  const Plane second = RingField(tile, {0.008}, {corner}).height(2);
  const float peak = range_of(first).magnitude();
  REQUIRE(peak > 1e-4F);
  CHECK(largest_difference(first, generate(64, 64, [&](int x, int y) { return second.wrapped(x + 32, y + 32); })) <
        1e-4F * peak);
  const Plane alone = RingField(tile, {0.008}, {corner}).height(7);
  CHECK(largest_difference(RingField(tile, {0.008}, {middle, corner}).height(7),
                           generate(64, 64, [&](int x, int y) { return first(x, y) + alone(x, y); })) < 1e-4F * peak);
}

TEST_CASE("ripples refuse what they cannot make") {
  const Workspace work;
  work.refuses("riffle bake ripples-rain -o out --set spots_across=100", {"spots_across", "32"});
  work.refuses(R"(riffle bake ripples-rain -o out --set 'outputs=["height"]')", {"height", "rings"});
  work.refuses("riffle bake rings-rain -o out --set size=20 --set loop.seconds=600", {"rings.smallest_drop", "limit"});
  work.refuses("riffle bake rings-rain -o out --set rain_rate=0", {"rain_rate"});
}

}  // namespace riffle::test
