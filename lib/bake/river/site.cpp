#include "bake/river/site.hpp"

#include <fmt/ranges.h>

#include "bake/river/solve_cache.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"

namespace riffle {
namespace {

using river::Cell;

Placement crop(const Placement& terrain, const std::array<double, 4>& region) {
  const auto line = [&](int index, double rounding) {
    const double cells = (region[index] - terrain.origin[index % 2]) / terrain.cell_size;
    return static_cast<int>(
        std::clamp(std::floor(cells + rounding), 0.0, 1.0 * (index % 2 == 0 ? terrain.width : terrain.height)));
  };
  const int west = line(0, 1e-6);
  const int south = line(1, 1e-6);
  const Placement cropped{terrain.centre(west - 0.5, south - 0.5), terrain.cell_size, line(2, 1 - 1e-6) - west,
                          line(3, 1 - 1e-6) - south};
  if (cropped.width < 1 || cropped.height < 1) {
    fail_key("region", "[{}] misses the terrain, which covers [{:.10g}, {:.10g}, {:.10g}, {:.10g}]",
             fmt::join(region, ", "), terrain.origin[0], terrain.origin[1], terrain.far_corner()[0],
             terrain.far_corner()[1]);
  }
  return cropped;
}

/// The same ground, to the nearest whole cell.
Placement regrid(const Placement& ground, double cell_size, double bytes_per_cell, const std::string& key) {
  const double width = std::round(ground.width * ground.cell_size / cell_size);
  const double height = std::round(ground.height * ground.cell_size / cell_size);
  require_grid_fits(width, height, cell_size, bytes_per_cell, key);
  return {ground.origin, cell_size, static_cast<int>(width), static_cast<int>(height)};
}

/// Coarser by a power of two, until it has no more than `cells`, or its cells would be wider than `widest`.
Placement coarsened(const Placement& grid, double cells, double widest) {
  int factor = 1;
  while (static_cast<double>(grid.cells()) > cells * square(factor) && 2 * factor * grid.cell_size <= widest &&
         std::min(grid.width, grid.height) >= 16 * factor) {
    factor *= 2;
  }
  return {grid.origin, grid.cell_size * factor, grid.width / factor, grid.height / factor};
}

bool gives_water(const river::Boundary& boundary) {
  return !boundary.sources.empty() || boundary.initial_level ||
         std::ranges::any_of(boundary.edges.by_side,
                             [](const river::Edge& edge) { return std::holds_alternative<river::FedEdge>(edge); });
}

/// Solved water finds its own banks, and a levee would stand as a weir in the river that its spline leaves.
SiteSettings& with_levees_chosen(SiteSettings& settings, const river::Boundary& boundary) {
  for (river::Spline& spline : settings.splines) spline.levees = spline.levees.value_or(!gives_water(boundary));
  return settings;
}

/// Of a natural river that is as deep as this water.
double discharge_like(const river::Sheet& sheet) {
  double depths = 0;
  double cells = 0;
  for (int y = 0; y < sheet.place.height; ++y) {
    for (const float depth : std::span(sheet.depth.row(y), sheet.place.width))
      depths += depth, cells += depth > 0 ? 1 : 0;
  }
  return std::pow(depths / cells / river::Regime(1).depth, 3);
}

}  // namespace

Site::Site(SiteSettings& settings, const river::Boundary& boundary, bool draft, std::vector<InputPath>& inputs,
           std::vector<std::string>& notes)
    : boundary_(boundary),
      nodata_drains_(settings.terrain && settings.terrain->nodata == Nodata::drain),
      obstacles_(settings.obstacles, inputs),
      ground_(with_levees_chosen(settings, boundary), draft, inputs, notes),
      is_solved_(gives_water(boundary) || !(ground_.channels || ground_.water)),
      discharge_(is_solved_      ? boundary.discharge()
                 : ground_.water ? discharge_like(ground_.water->sheet)
                                 : ground_.channels->discharge()) {
  if (is_solved_ && ground_.water) {
    fail_key(
        settings.flip ? "flip" : "base_mesh",
        "it gives the water in place of the solve; remove sources, initial_level and the edges' discharges and levels");
  }
  const Placement grid = lay_grids(settings, draft);
  Terrain bare{grid, datum(), ground_.on(grid)};
  obstacles_.drop([&](Point point) {
    for (int axis = 0; axis < 2; ++axis)
      point[axis] = std::clamp(point[axis], grid.origin[axis], grid.far_corner()[axis]);
    return bare.at(point);
  });
  bare_ = std::move(bare.ground);
  river::Problem& problem = problem_.emplace(grid);
  for_each_cell(grid.width, grid.height, [&](int x, int y) { problem.bed(x, y) = bare_(x, y); });
  if (const auto* map = std::get_if<RoughnessMap>(&settings.roughness)) {
    under_key("roughness.path", [&] { read_roughness(*map, ground_.place(), grid, problem.bed, problem.roughness); });
    inputs.push_back(map->path);
  } else {
    problem.roughness.fill(static_cast<float>(std::get<double>(settings.roughness)));
  }
  const std::vector<river::Footprint> footprints = footprints_on(grid);
  overhangs_ = river::Overhangs(footprints, river::Regime(discharge_).depth, problem.bed);
  note_obstacles(footprints, draft, notes);
  if (!is_solved_) return;
  apply_boundary(boundary_, datum(), bare_, nodata_drains_, problem);
  require_water();
}

/// Sets the maps' grid, and returns the solve's.
Placement Site::lay_grids(SiteSettings& settings, bool draft) {
  const Placement covered = settings.region ? crop(ground_.place(), *settings.region) : ground_.place();
  Placement grid = regrid(covered, settings.cell_size.value_or(covered.cell_size), draft ? 0 : 110, "cell_size");
  map_grid_ = full_map_grid_ =
      regrid(grid, settings.map_cell_size.value_or(grid.cell_size), draft ? 0 : 130, "map_cell_size");
  settings.cell_size = grid.cell_size;
  settings.map_cell_size = map_grid_.cell_size;
  if (draft) {
    // The river stays a few cells wide.
    const double width = ground_.channels ? ground_.channels->narrowest()
                         : discharge_ > 0 ? river::Regime(discharge_).width
                                          : farthest;
    grid = coarsened(grid, 30'000, width / 4);
    map_grid_ = coarsened(map_grid_, 120'000, std::max(grid.cell_size, width / 8));
  }
  // Water that is not solved is made on the maps' own grid.
  return is_solved_ ? grid : map_grid_;
}

std::vector<river::Footprint> Site::footprints_on(const Placement& grid) const {
  const std::vector<river::Solid>& listed = obstacles_.solids();
  std::vector<river::Footprint> footprints(listed.size() + ground_.boulders.size());
  parallel_for(static_cast<int>(footprints.size()), [&](std::size_t index) {
    footprints[index] =
        rasterise(index < listed.size() ? listed[index] : ground_.boulders[index - listed.size()], grid, datum());
  });
  return footprints;
}

void Site::note_obstacles(const std::vector<river::Footprint>& footprints, bool draft,
                          std::vector<std::string>& notes) {
  const auto note = [&](const auto& applies, std::string_view what) {
    std::vector<std::size_t> solids;
    for (std::size_t solid = 0; solid < obstacles_.solids().size(); ++solid) {
      if (applies(footprints[solid])) solids.push_back(solid);
    }
    if (!solids.empty()) notes.push_back(fmt::format("{}: {}", obstacles_.name_of(solids), what));
  };
  const auto is_under = [&](const river::Column& column) { return column.top <= bare_(column.cell.x, column.cell.y); };
  note([](const river::Footprint& footprint) { return !footprint.on_map; },
       "off the map; check position and up, and the space of any instances");
  note(
      [&](const river::Footprint& footprint) {
        return !footprint.columns.empty() && std::ranges::all_of(footprint.columns, is_under);
      },
      "wholly under the ground; the third number of position is an elevation, and \"drop\": true finds it");
  note([](const river::Footprint& footprint) { return footprint.too_small; },
       draft ? "under two of this draft's cells across, so the flow barely feels them"
             : "under two cells across, so the flow barely feels them; use a smaller cell_size");
  for (std::size_t solid = 0; solid < obstacles_.solids().size(); ++solid) {
    if (footprints[solid].too_small) too_small_.push_back(obstacles_.obstacle_of(solid));
  }
  too_small_.erase(std::unique(too_small_.begin(), too_small_.end()), too_small_.end());
}

void Site::require_water() const {
  const river::Problem& problem = *problem_;
  const auto floods = [&](const river::Opening& opening) {
    return opening.type == river::Opening::Type::level && opening.value > problem.bed_at(opening.cell);
  };
  if (problem.supplied() > 0 || std::ranges::any_of(problem.openings, floods)) return;
  const float lowest = range_of(problem.bed).low;
  if (problem.initial_level.value_or(lowest) > lowest) return;
  fail_key("sources",
           "there is no water: add a source, an edge with a discharge, or a level above the lowest ground, which is "
           "at {:.6g} m",
           datum() + lowest);
}

river::Solution Site::solve(Context& context, std::optional<int> step_limit) {
  constexpr int patient_rounds = 2;  // in which the bed follows the water that it backs up
  for (int round = 0;; ++round) {
    river::Solution solution = settle_or_fetch(context, *problem_, step_limit, round);
    if (overhangs_.empty()) return solution;
    if (round == 0) standing_ = problem_->bed.clone();
    if (!overhangs_.displace(solution.flow.depth, round >= patient_rounds, problem_->bed)) return solution;
    apply_boundary(boundary_, datum(), bare_, nodata_drains_, *problem_);
  }
}

river::Sheet Site::take_water(const Plane& bed) {
  river::Sheet sheet = ground_.water ? move_sheet(std::move(ground_.water->sheet), map_grid_, bed)
                                     : ground_.channels->draw(map_grid_, datum(), bed);
  if (range_of(sheet.depth).high <= 0) {
    fail_input(
        "the water lies off the map or under the ground everywhere; the terrain covers [{:.10g}, {:.10g}, {:.10g}, "
        "{:.10g}] from {:.6g} m up. Check positions, elevations and up",
        map_grid_.origin[0], map_grid_.origin[1], map_grid_.far_corner()[0], map_grid_.far_corner()[1], datum());
  }
  return sheet;
}

Plane Site::bed_on(const Placement& grid) const {
  const Placement& solve = problem_->place;
  if (grid == solve) return generate(grid.width, grid.height, [&](int x, int y) { return problem_->bed(x, y); });
  Plane bed = ground_.on(grid);
  const river::Overhangs overhangs(footprints_on(grid), river::Regime(discharge_).depth, bed);
  const auto rise = [&](Cell cell) {
    const auto [column, row] = solve.to_cells(grid.centre(cell.x, cell.y));
    const auto x = static_cast<int>(std::lround(column));
    const auto y = static_cast<int>(std::lround(row));
    return problem_->bed.clamped(x, y) - standing_.clamped(x, y);
  };
  if (!standing_.empty()) overhangs.follow(rise, bed);
  return bed;
}

}  // namespace riffle
