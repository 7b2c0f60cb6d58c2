#include "river/water.hpp"

#include "core/filters.hpp"
#include "core/parallel.hpp"

namespace riffle::river {

// The exact distance to the nearest cell of the other state, less half a cell: along rows first, then across them.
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

Sheet sheet_of(const Problem& problem, const Flow& flow) {
  Sheet sheet(problem.place);
  for_each_cell(sheet.place.width, sheet.place.height, [&](int x, int y) {
    const float depth = flow.depth(x, y);
    if (depth <= 0) return;
    sheet.depth(x, y) = depth;
    sheet.height(x, y) = problem.bed(x, y) + depth;
    sheet.flow[0](x, y) = (flow.east(x - 1, y) + flow.east(x, y)) / (2 * depth);
    sheet.flow[1](x, y) = (flow.north(x, y - 1) + flow.north(x, y)) / (2 * depth);
  });
  for (const Spring& spring : problem.springs) sheet.roles(spring.cell.x, spring.cell.y) = Role::open;
  for (const Opening& opening : problem.openings) sheet.roles(opening.cell.x, opening.cell.y) = Role::open;
  return sheet;
}

Sheet move_sheet(Sheet sheet, const Placement& place, const Plane& bed) {
  const Placement from = sheet.place;
  sheet.extend_under_banks();
  const Plane wet =
      generate(from.width, from.height, [&](int x, int y) { return sheet.depth(x, y) > 0 ? 1.0F : 0.0F; });
  const Plane near_water = resample(wet, from, place);

  Sheet moved(place);
  moved.stencil = std::max(1, static_cast<int>(std::lround(sheet.stencil * from.cell_size / place.cell_size)));
  moved.flow = image_of(resample(sheet.flow[0], from, place), resample(sheet.flow[1], from, place));
  moved.height = resample(sheet.height, from, place);
  if (!sheet.churn.empty()) moved.churn = resample(sheet.churn, from, place);
  // The shoreline is where the surface meets the new bed, within a cell of the old one.
  for_each_cell(place.width, place.height, [&](int x, int y) {
    if (near_water(x, y) <= 0.1F) return;
    const auto [column, row] = from.to_cells(place.centre(x, y));
    if (std::min(column, row) < -1 || column > from.width || row > from.height) return;
    moved.depth(x, y) = std::max(moved.height(x, y) - bed(x, y), 0.0F);
    Bilinear(from.width, from.height, static_cast<float>(column), static_cast<float>(row))
        .each([&](int i, int j, float weight) {
          if (weight > 0.01F) moved.roles(x, y) = std::max(moved.roles(x, y), sheet.roles(i, j));
        });
  });
  return moved;
}

void Sheet::extend_under_banks() {
  Image fields = image_of(std::move(flow[0]), std::move(flow[1]), std::move(height));
  extend(fields, depth);
  height = std::move(fields[2]);
  fields.pop_back();
  flow = std::move(fields);
}

Water map_water(Sheet sheet, Plane bed) {
  sheet.extend_under_banks();
  Plane shore = shore_distance(sheet.depth);
  for_each_cell(shore.width(), shore.height(), [&](int x, int y) {
    const float kept = smoothstep(-shore_reach, -0.5F * shore_reach, shore(x, y));
    for (Plane& plane : sheet.flow) plane(x, y) *= kept;
  });
  return {std::move(sheet), std::move(bed), std::move(shore)};
}

}  // namespace riffle::river
