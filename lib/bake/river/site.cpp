#include "bake/river/site.hpp"

#include <fmt/format.h>

#include <map>

#include "core/fail.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "formats/obj.hpp"
#include "formats/raster.hpp"
#include "gpu/shallow_water.hpp"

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
  const std::string what = fmt::format("{} m makes a grid of {} × {} cells", cell_size, width, height);
  if (std::min(width, height) < 1) fail_key(key, "{}; use a smaller size", what);
  under_key(key, [&] {
    require_memory(width * height * bytes_per_cell, what + ", which", "use a larger size, or crop with region");
  });
  if (std::max(width, height) > longest_side || width * height > 1e9) {
    fail_key(key, "{}, and the limits are {} a side and 10⁹ in all; use a larger size, or crop with region", what,
             longest_side);
  }
  return {ground.origin, cell_size, static_cast<int>(width), static_cast<int>(height)};
}

std::vector<river::Footprint> rasterise_all(const std::vector<river::Solid>& solids, const Placement& grid,
                                            double datum) {
  std::vector<river::Footprint> footprints(solids.size());
  parallel_for(static_cast<int>(solids.size()),
               [&](int index) { footprints[index] = rasterise(solids[index], grid, datum); });
  return footprints;
}

}  // namespace

Site::Site(SiteSettings& settings, const river::Boundary& boundary, std::vector<InputPath>& inputs,
           std::vector<std::string>& notes)
    : boundary_(boundary), nodata_drains_(settings.terrain.nodata == Nodata::drain) {
  read_obstacles(settings, inputs);
  if (settings.terrain.builtin) {
    river::Scenery scenery = make_scenery(*settings.terrain.builtin);
    terrain_ = {scenery.place, 0, std::move(scenery.ground)};
    boulder_shapes_ = std::move(scenery.shapes);
    solids_.insert(solids_.end(), scenery.boulders.begin(), scenery.boulders.end());
  } else {
    terrain_ = under_key("terrain.path", [&] { return read_terrain(settings.terrain, notes); });
    inputs.insert(inputs.begin(), *settings.terrain.path);
  }

  const Placement covered = settings.region ? crop(terrain_.place, *settings.region) : terrain_.place;
  const Placement grid = regrid(covered, settings.cell_size.value_or(covered.cell_size), 110, "cell_size");
  map_grid_ = regrid(grid, settings.map_cell_size.value_or(grid.cell_size), 130, "map_cell_size");
  settings.cell_size = grid.cell_size;
  settings.map_cell_size = map_grid_.cell_size;

  ground_ = terrain_.on(grid);
  river::Problem& problem = problem_.emplace(grid);
  for_each_cell(grid.width, grid.height, [&](int x, int y) { problem.bed(x, y) = ground_(x, y); });
  if (const auto* map = std::get_if<RoughnessMap>(&settings.roughness)) {
    under_key("roughness.path", [&] { read_roughness(*map, terrain_.place, grid, problem.bed, problem.roughness); });
    inputs.push_back(map->path);
  } else {
    problem.roughness.fill(static_cast<float>(std::get<double>(settings.roughness)));
  }
  place_obstacles(notes);
  apply_boundary(boundary_, datum(), ground_, nodata_drains_, problem);
}

void Site::read_obstacles(const SiteSettings& settings, std::vector<InputPath>& inputs) {
  std::map<std::filesystem::path, const Mesh*> read;
  for (const ObstacleSettings& obstacle : settings.obstacles) {
    const Mesh*& mesh = read[obstacle.path.file];
    if (mesh == nullptr) {
      mesh = &meshes_.emplace_back(
          under_key(fmt::format("obstacles.{}.path", listed_), [&] { return read_obj(obstacle.path.file); }));
      inputs.push_back(obstacle.path);
    }
    solids_.push_back(obstacle.place(*mesh));
    ++listed_;
  }
}

void Site::place_obstacles(std::vector<std::string>& notes) {
  footprints_ = rasterise_all(solids_, problem_->place, datum());
  const float clearance = river::Regime(boundary_.discharge()).depth;
  std::vector<std::size_t> off_map;
  std::vector<std::size_t> buried;
  for (std::size_t index = 0; index < footprints_.size(); ++index) {
    const river::Footprint& footprint = footprints_[index];
    raise_bed(footprint, problem_->bed, [&](Cell cell) { return ground_(cell.x, cell.y) + clearance; });
    if (index >= listed_) continue;
    if (!footprint.on_map) off_map.push_back(index);
    const auto is_under = [&](const river::Column& column) {
      return column.top <= ground_(column.cell.x, column.cell.y);
    };
    if (!footprint.columns.empty() && std::ranges::all_of(footprint.columns, is_under)) buried.push_back(index);
  }
  const auto note = [&](const auto& indices, std::string_view what) {
    if (!indices.empty()) notes.push_back(fmt::format("obstacles {}: {}", fmt::join(indices, ", "), what));
  };
  note(off_map, "off the map; check position and up");
  note(buried, "wholly under the ground; the third number of position is an elevation");
  note(too_small(), "under two cells across, so the flow barely feels them; use a smaller cell_size");
}

std::vector<int> Site::too_small() const {
  std::vector<int> indices;
  for (std::size_t index = 0; index < listed_; ++index) {
    if (footprints_[index].too_small) indices.push_back(static_cast<int>(index));
  }
  return indices;
}

river::Solution Site::solve(Compute& compute, const river::SettleOptions& options) {
  for (;;) {
    river::Solution solution = gpu::settle(compute, *problem_, options);
    const auto depth = [&](Cell cell) { return solution.flow.depth(cell.x, cell.y); };
    const auto is_reached = [&](const river::Column& column) {
      const float bed = problem_->bed_at(column.cell);
      return depth(column.cell) > 0 && column.top > bed && column.bottom < bed + depth(column.cell);
    };
    if (std::ranges::none_of(
            footprints_, [&](const auto& footprint) { return std::ranges::any_of(footprint.columns, is_reached); })) {
      return solution;
    }
    // The margin spares another solve for each ring of cells that the backwater would reach next.
    for (const river::Footprint& footprint : footprints_) {
      raise_bed(footprint, problem_->bed, [&](Cell cell) { return problem_->bed_at(cell) + 1.3F * depth(cell); });
    }
    apply_boundary(boundary_, datum(), ground_, nodata_drains_, *problem_);
  }
}

Plane Site::bed_on(const Placement& grid) const {
  const Placement& solve = problem_->place;
  if (grid == solve) return generate(grid.width, grid.height, [&](int x, int y) { return problem_->bed(x, y); });
  Plane bed = terrain_.on(grid);
  const float clearance = river::Regime(boundary_.discharge()).depth;
  for (const river::Footprint& footprint : rasterise_all(solids_, grid, datum())) {
    // What the solve took as solid is solid here too.
    raise_bed(footprint, bed, [&](Cell cell) {
      const auto [x, y] = solve.to_cells(grid.centre(cell.x, cell.y));
      return clearance + std::max(bed(cell.x, cell.y), problem_->bed.clamped(static_cast<int>(std::lround(x)),
                                                                             static_cast<int>(std::lround(y))));
    });
  }
  return bed;
}

}  // namespace riffle
