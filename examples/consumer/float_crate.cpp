// Floats a crate down a baked river, and prints its track.
// Usage: float_crate BAKE [EAST NORTH]   Without a place, it starts where the deep water is highest.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <riffle/surface.hpp>
#include <string>
#include <vector>

namespace {

using namespace riffle::surface;

constexpr double gravity = 9.81;
constexpr double side = 0.3;     // m
constexpr double density = 0.4;  // of the water's
constexpr double drag = 8;       // per second, when wholly under water
constexpr int steps_per_second = 60;

struct Crate {
  Vector3 centre{};
  Vector3 velocity{};

  /// Each corner of the bottom is buoyed and dragged by as much of it as is under water. Returns the water's height.
  double step(const Moment& moment) {
    std::array<Vector2, 4> corners{};
    for (int corner = 0; corner < 4; ++corner)
      corners[corner] = {centre[0] + (corner % 2 == 0 ? -side : side) / 2, centre[1] + (corner < 2 ? -side : side) / 2};
    std::array<Reading, 4> water{};
    moment.probe(corners, water);

    Vector3 acceleration{0, 0, -gravity};
    double height = 0;
    double bed = -HUGE_VAL;
    for (const Reading& here : water) {
      const double sunk = std::clamp(std::min<double>(here.height - centre[2] + side / 2, here.depth) / side, 0.0, 1.0);
      acceleration[2] += gravity * sunk / density / 4;
      for (int axis = 0; axis < 3; ++axis)
        acceleration[axis] += drag * sunk * (here.velocity[axis] - velocity[axis]) / 4;
      height += here.height / 4;
      bed = std::max(bed, here.height - here.depth);
    }
    for (int axis = 0; axis < 3; ++axis) {
      velocity[axis] += acceleration[axis] / steps_per_second;
      centre[axis] += velocity[axis] / steps_per_second;
    }
    if (centre[2] - side / 2 < bed) {
      centre[2] = bed + side / 2;
      velocity[2] = 0;
    }
    return height;
  }
};

Vector2 upstream(const Water& water, const Moment& moment) {
  constexpr int across = 200;
  std::vector<Vector2> points;
  for (int row = 4; row < across - 4; ++row) {
    for (int column = 4; column < across - 4; ++column) {
      points.push_back({water.origin()[0] + water.extent()[0] * column / across,
                        water.origin()[1] + water.extent()[1] * row / across});
    }
  }
  std::vector<Reading> readings(points.size());
  moment.probe(points, readings);
  const float deepest = std::ranges::max(readings, {}, &Reading::depth).depth;
  const auto rank = [&](const Reading& here) { return here.depth >= deepest / 3 ? here.height : -HUGE_VAL; };
  return points[std::ranges::max_element(readings, {}, rank) - readings.begin()];
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 2 && count != 4) throw std::invalid_argument("usage: float_crate BAKE [EAST NORTH]");
  const Water water(arguments[1]);
  Moment moment(water);
  const Vector2 start =
      count == 4 ? Vector2{std::stod(arguments[2]), std::stod(arguments[3])} : upstream(water, moment);
  const Reading first = moment.probe(start);
  if (!first.is_wet()) throw std::invalid_argument("the crate would start on land");

  Crate crate{{start[0], start[1], first.height}};
  std::puts("time,east,north,up,water");
  for (int step = 0; step <= 20 * steps_per_second; ++step) {
    const double time = static_cast<double>(step) / steps_per_second;
    moment.update(time);
    if (!moment.probe({crate.centre[0], crate.centre[1]}).is_wet()) break;
    const double height = crate.step(moment);
    if (step % steps_per_second == 0)
      std::printf("%.0f,%.3f,%.3f,%.3f,%.3f\n", time, crate.centre[0], crate.centre[1], crate.centre[2], height);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
