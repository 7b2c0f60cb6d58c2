#include "surface/shape.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "surface/shape_kernel.cpp"
#include <hwy/foreach_target.h>

#include "surface/deformers_simd.hpp"
#include "waves/advection_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace riffle::HWY_NAMESPACE {
namespace {

using namespace surface;

using Lanes = std::array<float, lanes>;

Lanes spill(Floats values) {
  Lanes each{};
  store(values, each.data());
  return each;
}

HWY_INLINE Taps taps_at(const Shape& shape, const Plane& plane, Floats east, Floats north) {
  if (shape.repeats) return Taps::tiling(plane, east * splat(1 / shape.extent.x), north * splat(1 / shape.extent.y));
  return Taps::clamped(plane, zeros(), zeros(),
                       hn::MulAdd(east, splat(static_cast<float>(plane.width()) / shape.extent.x), splat(-0.5F)),
                       hn::MulAdd(north, splat(static_cast<float>(plane.height()) / shape.extent.y), splat(-0.5F)));
}

HWY_INLINE Floats value_at(const Shape& shape, const Plane* plane, Floats east, Floats north) {
  return plane != nullptr ? taps_at(shape, *plane, east, north)(*plane) : zeros();
}

HWY_INLINE Triple blended(const Blend& frames, const Taps& taps) {
  const auto read = [&](const Image& image) { return Triple{taps(image[0]), taps(image[1]), taps(image[2])}; };
  const Triple first = read(*frames.first);
  return frames.share == 0 ? first : first + (read(*frames.second) - first) * splat(frames.share);
}

Triple waves_at(const Shape& shape, Floats east, Floats north) {
  if (const Image* frame = shape.displacement.first)
    return blended(shape.displacement, taps_at(shape, frame->front(), east, north));
  if (shape.octaves == 0) return all_zero();
  const Taps flow = taps_at(shape, shape.flow->front(), east, north);
  const Taps modulation = taps_at(shape, shape.modulation->front(), east, north);
  const Taps amplitude = taps_at(shape, *shape.layers[0].weight, east, north);
  const FlowPoints points{east, north, flow((*shape.flow)[0]), flow((*shape.flow)[1]),
                          modulation((*shape.modulation)[1])};
  Triple sum = all_zero();
  for (std::size_t octave = 0; octave < shape.octaves; ++octave) {
    const waves::AdvectedLayer& layer = shape.layers[octave];
    const Floats weight = amplitude(*layer.weight) * splat(layer.gain);
    if (!any(weight != zeros())) continue;
    for_each_phase(layer, points, weight,
                   [&](const Taps& taps, Floats share) { sum = sum + blended(shape.tiles[octave], taps) * share; });
  }
  const Floats sharpness = modulation((*shape.modulation)[0]);
  return {sum.east * sharpness, sum.north * sharpness, sum.up};
}

/// What waves and effects add to the water that rests at a point.
Triple shift_at(const Shape& shape, const Touching& touching, Floats east, Floats north) {
  const Triple waves = waves_at(shape, east, north);
  if (!touching.effects) return waves;
  return waves + offset_at(shape.deformers->offsets, east + waves.east, north + waves.north);
}

Floats height_after(const Shape& shape, const Touching& touching, Floats east, Floats north, const Triple& shift) {
  const Triple rest{east, north, value_at(shape, shape.height, east, north)};
  return among_bodies(*shape.deformers, touching, rest + shift);
}

/// Across one cell, as the finest triangles are. Its four points may lie in other patches, so every deformer counts.
Triple normal_at(const Shape& shape, Floats east, Floats north) {
  const auto beside = [&](float right, float up) {
    const Floats x = east + splat(right);
    const Floats y = north + splat(up);
    const Triple shift = shift_at(shape, {}, x, y);
    return Triple{splat(right) + shift.east, splat(up) + shift.north, height_after(shape, {}, x, y, shift)};
  };
  const float half = shape.cell_size / 2;
  const Triple a = (beside(half, 0) - beside(-half, 0)) * splat(1 / shape.cell_size);
  const Triple b = (beside(0, half) - beside(0, -half)) * splat(1 / shape.cell_size);
  // A fold is seen from above too.
  const Triple area{a.north * b.up - a.up * b.north, a.up * b.east - a.east * b.up,
                    hn::Abs(a.east * b.north - a.north * b.east) + splat(1e-9F)};
  return area * (splat(1) / hn::Sqrt(area.east * area.east + area.north * area.north + area.up * area.up));
}

struct Found {
  Floats east, north;  // at rest
  Triple shift;
};

/// Solves rest + shift(rest) = target by Broyden's method, which learns the inverse Jacobian H from its own steps and
/// so costs one sample for each. A step that does no good still teaches H, and the next is shorter. Where a fold has
/// made a false minimum, H starts over. A lane that is done stops changing, so neighbours do not affect its bits.
Found search(const Shape& shape, Floats east, Floats north) {
  const Floats tolerance =
      hn::MulAdd(hn::Abs(east) + hn::Abs(north), splat(0x1p-23F), splat(search_tolerance * shape.cell_size));
  Found best{east, north, shift_at(shape, {}, east, north)};
  Floats miss_x = best.shift.east;
  Floats miss_y = best.shift.north;
  Floats miss = planar_length(miss_x, miss_y);
  Floats stride = splat(2) * miss;
  std::array h{splat(1), zeros(), zeros(), splat(1)};
  for (int step = 0; step < most_search_steps; ++step) {
    const Truths is_open = miss > tolerance;
    if (!any(is_open)) break;
    Floats dx = hn::Neg(h[0] * miss_x + h[1] * miss_y);
    Floats dy = hn::Neg(h[2] * miss_x + h[3] * miss_y);
    const Floats wanted = hn::Max(planar_length(dx, dy), splat(1e-12F));
    const Floats taken = hn::Min(wanted, stride);
    dx = dx * (taken / wanted);
    dy = dy * (taken / wanted);
    const Found tried{best.east + dx, best.north + dy, shift_at(shape, {}, best.east + dx, best.north + dy)};
    const Floats next_x = (tried.east - east) + tried.shift.east;
    const Floats next_y = (tried.north - north) + tried.shift.north;
    const Floats next = planar_length(next_x, next_y);

    const Floats guess_x = h[0] * (next_x - miss_x) + h[1] * (next_y - miss_y);
    const Floats guess_y = h[2] * (next_x - miss_x) + h[3] * (next_y - miss_y);
    const Floats agreement = dx * guess_x + dy * guess_y;
    const Truths learns = agreement > splat(0.05F) * taken * taken + splat(1e-24F);
    const Floats gain_x = (dx - guess_x) / hn::Max(agreement, splat(1e-24F));
    const Floats gain_y = (dy - guess_y) / hn::Max(agreement, splat(1e-24F));
    const Floats row_x = dx * h[0] + dy * h[2];
    const Floats row_y = dx * h[1] + dy * h[3];
    const auto taught = [&](Floats value, float afresh) {
      return hn::IfThenElse(learns, clamp(value, -20, 20), splat(afresh));
    };
    h = {taught(h[0] + gain_x * row_x, 1), taught(h[1] + gain_x * row_y, 0), taught(h[2] + gain_y * row_x, 0),
         taught(h[3] + gain_y * row_y, 1)};

    // Inside a fold the miss must grow before it shrinks, so a step that found one is taken too.
    const Truths moves = hn::And(is_open, hn::Or(next < miss, hn::Not(learns)));
    const auto keep = [&](Floats& value, Floats candidate) { value = hn::IfThenElse(moves, candidate, value); };
    keep(best.east, tried.east);
    keep(best.north, tried.north);
    keep(best.shift.east, tried.shift.east);
    keep(best.shift.north, tried.shift.north);
    keep(best.shift.up, tried.shift.up);
    keep(miss_x, next_x);
    keep(miss_y, next_y);
    keep(miss, next);
    stride = hn::IfThenElse(moves, splat(2) * hn::Max(taken, miss), splat(0.5F) * taken);
    stride = hn::Min(stride, splat(1e6F));
  }
  return best;
}

Triple velocity_at(const Shape& shape, const Found& found, Floats east, Floats north) {
  if (shape.repeats) {
    const Taps taps = taps_at(shape, shape.displacement.first->front(), found.east, found.north);
    if (shape.earlier.first == nullptr) return all_zero();
    return (blended(shape.later, taps) - blended(shape.earlier, taps)) * splat(shape.frames_per_second);
  }
  if (shape.flow == nullptr) return all_zero();
  const Taps taps = taps_at(shape, shape.flow->front(), east, north);
  const Floats flow_east = taps((*shape.flow)[0]);
  const Floats flow_north = taps((*shape.flow)[1]);
  // The current follows the surface down.
  const Floats seconds = splat(shape.cell_size / 2) / hn::Max(planar_length(flow_east, flow_north), splat(1e-6F));
  const auto level = [&](Floats after) {
    return value_at(shape, shape.height, hn::MulAdd(flow_east, after, east), hn::MulAdd(flow_north, after, north));
  };
  return {flow_east, flow_north, (level(seconds) - level(hn::Neg(seconds))) / (splat(2) * seconds)};
}

Floats depth_at(const Shape& shape, Floats east, Floats north, Floats height) {
  if (shape.repeats) return hn::Max(splat(shape.open_depth) + height, zeros());
  const Floats at_rest = value_at(shape, shape.depth, east, north);
  const Floats inside =
      hn::Min(hn::Min(east, splat(shape.extent.x) - east), hn::Min(north, splat(shape.extent.y) - north));
  return hn::IfThenElseZero(hn::And(at_rest > zeros(), inside >= zeros()),
                            hn::Max(at_rest + (height - value_at(shape, shape.height, east, north)), zeros()));
}

void probe_all(const Shape& shape, std::span<const Vector2> points, std::span<Reading> result, std::span<Vec2> rests) {
  for (std::size_t first = 0; first < points.size(); first += lanes) {
    const std::size_t count = std::min<std::size_t>(lanes, points.size() - first);
    std::array<Lanes, 2> local{};
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      for (int axis = 0; axis < 2; ++axis)
        local[axis][lane] = static_cast<float>(points[first + std::min(lane, count - 1)][axis] - shape.origin[axis]);
    }
    const Floats east = load(local[0].data());
    const Floats north = load(local[1].data());
    const Found found = search(shape, east, north);
    const Floats height = height_after(shape, {}, found.east, found.north, found.shift);
    const Triple normal = normal_at(shape, found.east, found.north);
    const Floats depth = depth_at(shape, east, north, height);
    const Triple velocity = velocity_at(shape, found, east, north);
    const auto if_wet = [&](Floats value) { return spill(hn::IfThenElseZero(depth > zeros(), value)); };
    const std::array each{spill(height),     spill(normal.east),    spill(normal.north),    spill(normal.up),
                          spill(depth),      if_wet(velocity.east), if_wet(velocity.north), if_wet(velocity.up),
                          spill(found.east), spill(found.north)};
    for (std::size_t lane = 0; lane < count; ++lane) {
      result[first + lane] = {shape.origin[2] + each[0][lane],
                              {each[1][lane], each[2][lane], each[3][lane]},
                              each[4][lane],
                              {each[5][lane], each[6][lane], each[7][lane]}};
      if (!rests.empty()) rests[first + lane] = {each[8][lane], each[9][lane]};
    }
  }
}

void place_all(const Shape& shape, const Patch& patch, Vec3 eye, std::span<Vertex, patch_vertices> result) {
  constexpr float side = patch_cells + 1;
  const Touching touching{patch.has_effects, patch.capsules, patch.hulls};
  const Floats cell = splat(std::ldexp(shape.cell_size, patch.level));
  for (std::size_t first = 0; first < patch_vertices; first += lanes) {
    const Floats index = counting_from(static_cast<int>(first));
    const Floats row = hn::Floor((index + splat(0.5F)) * splat(1 / side));
    const Floats column = hn::NegMulAdd(row, splat(side), index);
    // Whole numbers of cells times a power of two, so that neighbours of any level compute the same bits.
    const auto along = [&](int node, Floats step, Floats amount, float extent) {
      const Floats is_odd = splat(2) * wrap_unit(splat(0.5F) * step);
      const Floats metres = hn::NegMulAdd(is_odd, amount, splat(static_cast<float>(node) * patch_cells) + step) * cell;
      return shape.repeats ? metres : hn::Min(metres, splat(extent));
    };
    Floats east = along(patch.x, column, zeros(), shape.extent.x);
    Floats north = along(patch.y, row, zeros(), shape.extent.y);
    const Floats distance = planar_length(planar_length(east - splat(eye.x), north - splat(eye.y)),
                                          value_at(shape, shape.height, east, north) - splat(eye.z));
    const Floats amount =
        clamp((distance - splat(patch.morph_start)) / splat(patch.morph_end - patch.morph_start), 0, 1);
    east = along(patch.x, column, amount, shape.extent.x);
    north = along(patch.y, row, amount, shape.extent.y);

    const Triple shift = shift_at(shape, touching, east, north);
    const Triple normal = normal_at(shape, east, north);
    const std::array each{spill(east + shift.east),
                          spill(north + shift.north),
                          spill(height_after(shape, touching, east, north, shift)),
                          spill(normal.east),
                          spill(normal.north),
                          spill(normal.up),
                          spill(east),
                          spill(north)};
    for (std::size_t lane = 0; lane < std::min<std::size_t>(lanes, patch_vertices - first); ++lane) {
      result[first + lane] = {{each[0][lane], each[1][lane], each[2][lane]},
                              {each[3][lane], each[4][lane], each[5][lane]},
                              {each[6][lane], each[7][lane]}};
    }
  }
}

}  // namespace
}  // namespace riffle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle {
HWY_EXPORT(probe_all);
HWY_EXPORT(place_all);

void surface::place_vertices(const Shape& shape, const Patch& patch, Vec3 eye,
                             std::span<Vertex, patch_vertices> result) {
  HWY_DYNAMIC_DISPATCH(place_all)(shape, patch, eye, result);
}

void surface::probe_points(const Shape& shape, std::span<const Vector2> points, std::span<Reading> result,
                           std::span<Vec2> rests) {
  HWY_DYNAMIC_DISPATCH(probe_all)(shape, points, result, rests);
}
}  // namespace riffle
#endif
