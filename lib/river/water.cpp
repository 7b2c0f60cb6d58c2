#include "river/water.hpp"

#include "core/filters.hpp"
#include "core/parallel.hpp"

namespace riffle::river {
namespace {

/// The exact distance to the nearest cell of the other state, less half a cell: along rows first, then across them.
Plane shore_distance(const Plane& depth) {
  constexpr std::int16_t far = shore_reach + 1;
  const int width = depth.width();
  const int height = depth.height();
  Grid<std::int16_t> in_row(width, height);  // positive where wet
  parallel_for(height, [&](int y) {
    std::int16_t* run = in_row.row(y);
    const float* water = depth.row(y);
    const auto differ = [&](int x) { return (water[x] > 0) != (water[x + 1] > 0); };
    run[0] = far;
    for (int x = 1; x < width; ++x)
      run[x] = static_cast<std::int16_t>(differ(x - 1) ? 1 : std::min<int>(run[x - 1] + 1, far));
    for (int x = width - 2; x >= 0; --x)
      run[x] = static_cast<std::int16_t>(differ(x) ? 1 : std::min<int>(run[x + 1] + 1, run[x]));
    for (int x = 0; x < width; ++x) run[x] = static_cast<std::int16_t>(water[x] > 0 ? run[x] : -run[x]);
  });

  Plane shore(width, height);
  parallel_for(height, [&](int y) {
    std::vector<std::int16_t> squared(width, far * far);
    const std::int16_t* own = in_row.row(y);
    for (int row = std::max(y - far, 0); row < std::min(y + far, height); ++row) {
      const std::int16_t* other = in_row.row(row);
      const auto up = static_cast<std::int16_t>(square(row - y));
      for (std::size_t x = 0; x < squared.size(); ++x) {
        const auto across = static_cast<std::int16_t>((own[x] ^ other[x]) < 0 ? 0 : other[x]);
        squared[x] = std::min(squared[x], static_cast<std::int16_t>(across * across + up));
      }
    }
    for (int x = 0; x < width; ++x) {
      shore(x, y) = std::copysign(std::min<float>(std::sqrt(static_cast<float>(squared[x])) - 0.5F, shore_reach),
                                  static_cast<float>(own[x]));
    }
  });
  return shore;
}

}  // namespace

Water map_water(const Problem& problem, const Flow& flow, const Placement& place, Plane bed) {
  const Placement& solve = problem.place;
  Image fields = make_image(solve.width, solve.height, 3);
  for_each_cell(solve.width, solve.height, [&](int x, int y) {
    const float depth = flow.depth(x, y);
    if (depth <= 0) return;
    fields[0](x, y) = (flow.east(x - 1, y) + flow.east(x, y)) / (2 * depth);
    fields[1](x, y) = (flow.north(x, y - 1) + flow.north(x, y)) / (2 * depth);
    fields[2](x, y) = problem.bed(x, y) + depth;
  });
  extend(fields, flow.depth);

  Water water{place,
              std::move(bed),
              {},
              {},
              {},
              {},
              std::max(1, static_cast<int>(std::lround(solve.cell_size / place.cell_size)))};
  if (place == solve) {
    water.depth = generate(place.width, place.height, [&](int x, int y) { return flow.depth(x, y); });
  } else {
    for (Plane& plane : fields) plane = resample(plane, solve, place);
    const Plane wet =
        resample(generate(solve.width, solve.height, [&](int x, int y) { return flow.depth(x, y) > 0 ? 1.0F : 0.0F; }),
                 solve, place);
    // The shoreline is where the surface meets the finer bed, within a cell of the solve's.
    water.depth = generate(place.width, place.height, [&](int x, int y) {
      return wet(x, y) > 0.1F ? std::max(fields[2](x, y) - water.bed(x, y), 0.0F) : 0.0F;
    });
  }
  water.height = std::move(fields[2]);
  fields.pop_back();
  water.flow = std::move(fields);
  water.shore = shore_distance(water.depth);
  for_each_cell(place.width, place.height, [&](int x, int y) {
    const float kept = smoothstep(-shore_reach, -0.5F * shore_reach, water.shore(x, y));
    for (Plane& plane : water.flow) plane(x, y) *= kept;
  });
  return water;
}

}  // namespace riffle::river
