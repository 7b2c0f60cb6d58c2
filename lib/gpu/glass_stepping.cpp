#include <numeric>

#include "gpu/glass_stages.hpp"

namespace riffle::gpu {
namespace {

using glass::Drop;
using glass::Drops;
using glass::Physics;

constexpr Stage motion_stage{"glass_motion", "m/s", 2e-3,
                             "a drop slides by the small difference of push and hold, and both hang on a cube root",
                             0.02};
constexpr Stage trail_stage{"glass_trails", "m³", 2e-3, "the film that a drop leaves is in proportion to its speed",
                            2e-11};
constexpr Stage merging_stage{"glass_merging", "m", 1e-3, "a position metres from the corner rounds by 2e-7 m", 1e-3};

constexpr int steps_between_checks = 61;

/// RiffleGlass of riffle_glass.h.
struct GlassConstants {
  explicit GlassConstants(const Physics& physics)
      : vectors{physics.torus.period, physics.weight, physics.wind_push},
        flaw_cells(physics.flaw_cells),
        flaw_key(physics.flaw_key) {
    std::ranges::transform(glass::physics_numbers, numbers.begin(),
                           [&](const auto& one) { return physics.*one.second; });
  }

  std::array<Vec2, 3> vectors;
  std::array<int, 2> flaw_cells;
  std::uint32_t flaw_key;
  std::array<float, glass::physics_numbers.size()> numbers{};
};

std::vector<Drop> listed(const Drops& drops) {
  std::vector<Drop> list(drops.size());
  for (int at = 0; at < drops.size(); ++at) list[at] = drops[at];
  return list;
}

/// An image one row high, whose channels are the array `values(index)`.
template <class Values>
Image row_of(int count, const Values& values) {
  Image image = make_image(count, 1, values(0).size());
  for (int index = 0; index < count; ++index) {
    const auto own = values(index);
    for (std::size_t channel = 0; channel < own.size(); ++channel) image[channel](index, 0) = own[channel];
  }
  return image;
}

void compare_motion(Compute& compute, const Drops& start, const Physics& physics, const glass::Surroundings& around) {
  Drops moved = start;
  move_drops(moved, physics, around);

  Device& device = compute.device();
  const int count = start.size();
  const struct {
    GlassConstants glass;
    int width, height, count;
    float now, sink;
  } constants{GlassConstants(physics), around.wetted.width(), around.wetted.height(), count, around.now, around.sink};
  const Buffer drops = device.upload(listed(start));
  const Buffer exchanged = device.allocate(count * sizeof(Vec3));
  device.run("glass_motion", {drops, device.upload_image(around.wetted), exchanged}, constants, {count});

  // The shift and the tail are given as the speeds that would make them.
  const auto motion = [&](const std::vector<Drop>& after) {
    return row_of(count, [&](int at) {
      const Vec2 shift = physics.torus.between(start[at].position, after[at].position) * (1 / physics.step);
      const Vec2 tail = after[at].tail * glass::teardrop_speed;
      return std::array{after[at].velocity.x, after[at].velocity.y, shift.x, shift.y, tail.x, tail.y};
    });
  };
  compute.compare(motion_stage, motion(listed(moved)), motion(device.download<Drop>(drops, count)));
  const auto exchanges = device.download<std::array<float, 3>>(exchanged, count);
  compute.compare(trail_stage,
                  row_of(count,
                         [&](int at) {
                           return std::array{moved.shed[at], moved.dried[at], start.owed[at] - moved.owed[at]};
                         }),
                  row_of(count, [&](int at) { return exchanges[at]; }));
}

void compare_merging(Compute& compute, const Drops& start, const Physics& physics,
                     std::span<const glass::IndexPair> pairs) {
  Drops merged = start;
  merge_drops(merged, pairs, physics, 1);

  const int count = start.size();
  std::vector<int> starts(count + 1);
  for (const auto& [first, second] : pairs) ++starts[first], ++starts[second];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int> neighbours(2 * pairs.size());
  for (const auto& [first, second] : pairs) {
    neighbours[--starts[first]] = second;
    neighbours[--starts[second]] = first;
  }
  Device& device = compute.device();
  const struct {
    GlassConstants glass;
    int count;
  } constants{GlassConstants(physics), count};
  const Buffer results = device.allocate(count * sizeof(Drop));
  device.run("glass_merging", {device.upload(listed(start)), device.upload(starts), device.upload(neighbours), results},
             constants, {count});

  // Each change is given as a length.
  const auto changes = [&](const std::vector<Drop>& after) {
    return row_of(count, [&](int at) {
      const Drop before = start[at];
      const Vec2 shift = physics.torus.between(before.position, after[at].position);
      const Vec2 stride = (after[at].velocity - before.velocity) * physics.step;
      const Vec2 tail = (after[at].tail - before.tail) * before.radius;
      return std::array{
          shift.x, shift.y, stride.x, stride.y, tail.x, tail.y, physics.radius_of(after[at].volume) - before.radius};
    });
  };
  compute.compare(merging_stage, changes(listed(merged)), changes(device.download<Drop>(results, count)));
}

}  // namespace

glass::StepWatcher watch_pane(Compute& compute) {
  if (compute.mode() != Compute::Mode::compare) return {};
  return {[&compute, step = 0](const Drops& drops, const Physics& physics, const glass::Surroundings& around) mutable {
            if (drops.size() > 0 && step++ % steps_between_checks == 0) compare_motion(compute, drops, physics, around);
          },
          [&compute, step = 0](const Drops& drops, const Physics& physics,
                               std::span<const glass::IndexPair> pairs) mutable {
            if (!pairs.empty() && step++ % steps_between_checks == 0) compare_merging(compute, drops, physics, pairs);
          }};
}

}  // namespace riffle::gpu
