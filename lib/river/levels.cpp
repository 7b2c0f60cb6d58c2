#include "river/levels.hpp"

#include <map>
#include <tuple>

#include "river/wet_area.hpp"

namespace riffle::river {
namespace {

Cell parent(Cell cell) { return {cell.x / 2, cell.y / 2}; }

/// The median bed is true on slopes, and one corner of a house or a pit does not move it.
void coarsen_cell(const Problem& fine, int x, int y, Problem& coarse) {
  float lowest = wall_bed;
  float highest = -wall_bed;
  float sum = 0;
  float roughness = 0;
  float count = 0;
  for (const Cell child : {Cell{2 * x, 2 * y}, {2 * x + 1, 2 * y}, {2 * x, 2 * y + 1}, {2 * x + 1, 2 * y + 1}}) {
    const float bed = fine.bed_at(child);
    if (is_wall(bed)) continue;
    lowest = std::min(lowest, bed);
    highest = std::max(highest, bed);
    sum += bed;
    roughness += fine.roughness(child.x, child.y);
    ++count;
  }
  if (count == 0) return;
  coarse.bed(x, y) = to_level(count > 2 ? (sum - lowest - highest) / (count - 2) : sum / count);
  coarse.roughness(x, y) = roughness / count;
}

void coarsen_boundary(const Problem& fine, Problem& coarse) {
  std::map<std::pair<int, int>, float> rises;
  for (const Spring& spring : fine.springs) rises[{spring.cell.y / 2, spring.cell.x / 2}] += spring.rise / 4;
  for (const auto& [at, rise] : rises) coarse.springs.push_back({{at.second, at.first}, rise});

  std::map<std::tuple<int, int, Side>, Opening> faces;
  for (Opening opening : fine.openings) {
    opening.cell = parent(opening.cell);
    if (!is_wall(coarse.bed_at(opening.cell + outward(opening.side)))) continue;
    const bool inlet = opening.type == Opening::Type::inlet;
    if (inlet) opening.value /= 2;
    const auto [face, is_new] = faces.try_emplace({opening.cell.y, opening.cell.x, opening.side}, opening);
    if (is_new || face->second.type != opening.type) continue;
    face->second.value = (face->second.value + opening.value) / (inlet ? 1.0F : 2.0F);
    face->second.depth = (face->second.depth + opening.depth) / 2;
  }
  for (const auto& [at, opening] : faces) coarse.openings.push_back(opening);
}

}  // namespace

Problem coarsen(const Problem& fine) {
  const Placement& place = fine.place;
  Problem coarse({place.origin, 2 * place.cell_size, divide_up(place.width, 2), divide_up(place.height, 2)});
  for_each_cell(coarse.place.width, coarse.place.height, [&](int x, int y) { coarsen_cell(fine, x, y, coarse); });
  coarsen_boundary(fine, coarse);
  coarse.initial_level = fine.initial_level;
  return coarse;
}

State refine(const Problem& coarse, const Flow& flow, const Problem& fine) {
  const auto [origin, cell_size, width, height] = fine.place;
  State state(width, height);
  Plane& depth = state.flow.depth;
  Plane east(width, height);  // velocities at cell centres
  Plane north(width, height);
  const auto interpolate = [&, width = width, height = height](int x, int y) {
    if (flow.depth(x / 2, y / 2) <= 0 || is_wall(fine.bed(x, y))) return;
    float weights = 0;
    float level = 0;
    float deepest = 0;
    float mean_depth = 0;
    float discharge_east = 0;
    float discharge_north = 0;
    Bilinear(divide_up(width, 2), divide_up(height, 2), 0.5F * static_cast<float>(x) - 0.25F,
             0.5F * static_cast<float>(y) - 0.25F)
        .each([&](int i, int j, float weight) {
          if (flow.depth(i, j) <= 0) return;
          weights += weight;
          level += weight * ((coarse.bed(i, j) - fine.bed(x, y)) + flow.depth(i, j));
          deepest = std::max(deepest, flow.depth(i, j));
          mean_depth += weight * flow.depth(i, j);
          discharge_east += weight * (flow.east(i - 1, j) + flow.east(i, j)) / 2;
          discharge_north += weight * (flow.north(i, j - 1) + flow.north(i, j)) / 2;
        });
    // At the foot of a cliff the coarse surface is high above the fine bed, and is not to become a tower of water.
    depth(x, y) = std::clamp(level / weights, 0.0F, 2 * deepest);
    east(x, y) = discharge_east / mean_depth;
    north(x, y) = discharge_north / mean_depth;
  };
  parallel_for(height, [&](int y) {
    const auto [first, last] = used_span(flow.depth, y / 2);
    for (int x = 2 * first; x < std::min(2 * last, fine.place.width); ++x) interpolate(x, y);
  });

  const auto set_face = [&](Cell cell, Cell next, const Plane& centred, Plane& velocity, Plane& discharge) {
    if (depth(cell.x, cell.y) <= 0 || depth(next.x, next.y) <= 0) return;
    const float speed = (centred(cell.x, cell.y) + centred(next.x, next.y)) / 2;
    const Cell upwind = speed > 0 ? cell : next;
    const float over_sill =
        depth(upwind.x, upwind.y) + (fine.bed_at(upwind) - std::max(fine.bed_at(cell), fine.bed_at(next)));
    if (over_sill <= scheme::dry_depth) return;
    velocity(cell.x, cell.y) = speed;
    discharge(cell.x, cell.y) = speed * over_sill;
  };
  for_each_used(depth, [&](int x, int y) {
    set_face({x, y}, {x + 1, y}, east, state.east_velocity, state.flow.east);
    set_face({x, y}, {x, y + 1}, north, state.north_velocity, state.flow.north);
  });
  for (const Opening& opening : fine.openings) {
    if (opening.type != Opening::Type::level) continue;
    const auto [x, y] = face_owner(opening.cell, opening.side);
    const bool eastward = runs_north(opening.side);
    (eastward ? state.east_velocity : state.north_velocity)(x, y) =
        (eastward ? east : north)(opening.cell.x, opening.cell.y);
  }
  return state;
}

}  // namespace riffle::river
