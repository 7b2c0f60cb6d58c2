#include "preview/river_camera.hpp"

namespace riffle::preview {
namespace {

/// Sums over the wet cells of one block of the map.
struct Reach {
  float count = 0;
  float interest = 0;
  Vec2 position;
  Vec2 flow;

  void add(const Reach& other) {
    *this = {count + other.count, interest + other.interest, position + other.position, flow + other.flow};
  }
};

}  // namespace

void RiverCameraSettings::describe(Fields& fields) {
  fields.add("look_at", look_at, "The point in the picture's middle. By default the liveliest reach.")
      .unit("m")
      .within(-farthest, farthest);
  fields.add("direction", direction, "Where the camera faces, counter-clockwise from east. By default nearly upstream.")
      .unit("°")
      .within(-360, 360);
  fields
      .add("distance", distance, "From the camera to that point, on the level. By default it suits the river's width.")
      .unit("m")
      .within(0.1, 1e5);
}

Camera place_river_camera(const river::Model& model, const RiverCameraSettings& settings) {
  const river::Water& water = model.water;
  const auto [origin, cell_size, width, height] = water.place;
  constexpr int blocks = 24;
  const int block = divide_up(std::max(width, height), blocks);
  Grid<Reach> reaches(divide_up(width, block), divide_up(height, block), 2);
  float wet_cells = 0;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (water.depth(x, y) <= 0) continue;
      const Vec2 cell{static_cast<float>(x), static_cast<float>(y)};
      const float east = cell.x / static_cast<float>(width);
      const float north = cell.y / static_cast<float>(height);
      const float central = 0.01F + east * (1 - east) * north * (1 - north) * 16;
      reaches(x / block, y / block)
          .add({1, square(central) * (0.15F + model.foam(x, y)), cell, {water.flow[0](x, y), water.flow[1](x, y)}});
      ++wet_cells;
    }
  }
  Reach best{1e-6F, 0, {}, {}};
  for (int y = 0; y < reaches.height(); ++y) {
    for (int x = 0; x < reaches.width(); ++x) {
      Reach around;
      for (int near = 0; near < 9; ++near) around.add(reaches(x + near % 3 - 1, y + near / 3 - 1));
      if (around.interest > best.interest) best = around;
    }
  }

  Vec2 target = best.position * (1 / best.count);
  // Round a bend that mean lies on land, so the camera takes the nearest mid-stream cell and the flow there.
  const Vec2 mean = target;
  float nearest = 1e30F;
  const bool is_ashore = sample(water.shore, mean.x, mean.y) <= 2;
  for (int y = 0; is_ashore && y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (water.depth(x, y) <= 0) continue;
      const Vec2 cell{static_cast<float>(x), static_cast<float>(y)};
      if (const float cost = length(cell - mean) - 2 * water.shore(x, y); cost < nearest)
        std::tie(nearest, target) = std::pair(cost, cell);
    }
  }
  if (is_ashore) best.flow = {sample(water.flow[0], target.x, target.y), sample(water.flow[1], target.x, target.y)};
  if (settings.look_at) {
    const auto [x, y] = water.place.to_cells(*settings.look_at);
    target = {static_cast<float>(std::clamp(x, 0.0, width - 1.0)),
              static_cast<float>(std::clamp(y, 0.0, height - 1.0))};
  }
  const double river_width = std::max(wet_cells / static_cast<float>(std::max(width, height)), 4.0F) * cell_size;
  const auto distance = static_cast<float>(settings.distance.value_or(
      std::min(1.5 * river_width + 2 * model.octaves[0].wave.wavelength(), 24 * model.octaves[0].wave.wavelength())));
  const double angle =
      settings.direction ? radians(*settings.direction) : std::atan2(-best.flow.y, -best.flow.x) + radians(28);
  const Vec2 forward{static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))};
  const auto cell = static_cast<float>(cell_size);
  const float floor = sample(water.height, target.x, target.y);

  float dip = 0.46F;
  for (int step = 8; step <= 32; ++step) {
    const float back = distance * static_cast<float>(step) / 32;
    const Vec2 between = target - forward * (back / cell);
    const float ground = water.bed.clamped(floor_to_int(between.x), floor_to_int(between.y));
    if (!river::is_wall(ground)) dip = std::clamp(1.5F * (ground - floor) / back, dip, 2.0F);
  }
  const Vec2 eye = (target + Vec2{0.5F, 0.5F}) * cell - forward * distance;
  return {{eye.x, eye.y, floor + dip * distance}, forward, dip, floor};
}

}  // namespace riffle::preview
