#include "river/boundary.hpp"

#include <fmt/core.h>

#include <set>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "river/outlet_fit.hpp"
#include "river/springs.hpp"

namespace riffle::river {
namespace {

/// Flat ground has no normal depth. Where it is the only way out, it drains as a lowland river would.
constexpr float lowland_slope = 2e-4F;

/// For each row or column, the cell that ends the map on `side`, where there is one.
std::vector<Cell> edge_cells(const Problem& problem, Side side, bool nodata_drains) {
  const auto [origin, cell_size, width, height] = problem.place;
  std::vector<Cell> cells;
  for (int along = 0; along < (runs_north(side) ? height : width); ++along) {
    const bool far = outward_sign(side) > 0;
    Cell cell = runs_north(side) ? Cell{far ? width - 1 : 0, along} : Cell{along, far ? height - 1 : 0};
    while (nodata_drains && problem.bed.contains(cell.x, cell.y) && is_wall(problem.bed_at(cell))) {
      cell = cell + outward(side) * -1;
    }
    if (!is_wall(problem.bed_at(cell))) cells.push_back(cell);
  }
  return cells;
}

bool adjoin(Cell a, Cell b, Side side) { return std::abs(runs_north(side) ? a.y - b.y : a.x - b.x) == 1; }

/// The cells under `level` that adjoin the lowest one.
std::span<const Cell> lowest_part(const Problem& problem, std::span<const Cell> edge, Side side, float level) {
  auto first = std::ranges::min_element(edge, {}, [&](Cell cell) { return problem.bed_at(cell); });
  auto last = first;
  const auto joins = [&](Cell from, Cell to) { return adjoin(from, to, side) && problem.bed_at(to) < level; };
  while (first != edge.begin() && joins(*first, *(first - 1))) --first;
  while (last + 1 != edge.end() && joins(*last, *(last + 1))) ++last;
  return {first, last + 1};
}

/// Shares the discharge among cells as a river does, by depth^(5/3).
void add_inlet(Problem& problem, Side side, std::vector<Cell> edge, const FedEdge& fed, const std::string& key) {
  const int axis = runs_north(side) ? 1 : 0;
  if (fed.span) {
    const auto [from, to] = std::minmax((*fed.span)[0], (*fed.span)[1]);
    std::erase_if(edge, [&, from = from, to = to](Cell cell) {
      const double at = problem.place.centre(cell.x, cell.y)[axis];
      return at < from || at > to;
    });
  }
  if (edge.empty()) {
    fail_key(key, "no cell with data lies {} this edge, which runs from {:.10g} to {:.10g} {}",
             fed.span ? "in the span on" : "on", problem.place.origin[axis], problem.place.far_corner()[axis],
             axis == 1 ? "north" : "east");
  }
  const auto wetted = [&](float level) {
    return fed.span ? std::span<const Cell>(edge) : lowest_part(problem, edge, side, level);
  };
  const auto total = [&](float level, double power) {
    double sum = 0;
    for (const Cell cell : wetted(level)) sum += std::pow(std::max(level - problem.bed_at(cell), 0.0F), power);
    return sum * problem.place.cell_size;
  };

  const float floor = problem.bed_at(lowest_part(problem, edge, side, -wall_bed).front());
  float depth = static_cast<float>(fed.depth.value_or(0));
  if (!fed.depth) {
    constexpr double typical_froude = 0.5;
    float too_deep = 1000;
    for (int halving = 0; halving < 30; ++halving) {
      const float middle = (depth + too_deep) / 2;
      (typical_froude * std::sqrt(gravity) * total(floor + middle, 1.5) < *fed.discharge ? depth : too_deep) = middle;
    }
  }
  const float level = floor + std::max(depth, 1e-3F);
  const double conveyance = total(level, 5.0 / 3);
  for (const Cell cell : wetted(level)) {
    const float local = level - problem.bed_at(cell);
    if (local <= 0) continue;
    const auto discharge = static_cast<float>(*fed.discharge * std::pow(local, 5.0 / 3) / conveyance);
    if (discharge > 0) problem.openings.push_back({cell, side, Opening::Type::inlet, discharge, fed.depth ? local : 0});
  }
}

void add_outlets(Problem& problem, std::vector<Outlet> outlets, Regime regime) {
  float lowest_way_out = wall_bed;
  for (const Opening& opening : problem.openings) {
    if (opening.type != Opening::Type::inlet) lowest_way_out = std::min(lowest_way_out, problem.bed_at(opening.cell));
  }
  for (const Outlet& outlet : outlets) {
    if (outlet.trend == Outlet::Trend::falls) lowest_way_out = std::min(lowest_way_out, outlet.lowest_bed);
  }
  for (Outlet& outlet : outlets) {
    if (outlet.trend == Outlet::Trend::flat) {
      // Beside a better way out, a flat edge is the side of a river that runs along it.
      if (lowest_way_out < outlet.lowest_bed + 3 * regime.depth) continue;
      for (Opening& opening : outlet.openings) opening.value = lowland_slope;
    }
    problem.openings.insert(problem.openings.end(), outlet.openings.begin(), outlet.openings.end());
  }
}

/// Nodata that no edge looks onto is a hole.
void add_overfalls(Problem& problem, const std::array<std::vector<Cell>, 4>& edges) {
  for (const Side side : sides) {
    std::set<std::pair<int, int>> on_edge;
    for (const Cell cell : edges[static_cast<int>(side)]) on_edge.emplace(cell.x, cell.y);
    for (int y = 0; y < problem.place.height; ++y) {
      for (int x = 0; x < problem.place.width; ++x) {
        if (!is_wall(problem.bed(x, y)) && is_wall(problem.bed_at(Cell{x, y} + outward(side))) &&
            !on_edge.contains({x, y})) {
          problem.openings.push_back({{x, y}, side, Opening::Type::overfall});
        }
      }
    }
  }
}

}  // namespace

void Source::describe(Fields& fields) {
  fields.add("position", position, "The centre, east and north.").unit("m").within(-farthest, farthest).required();
  fields.add("radius", radius, "The water wells up evenly within it. By default it suits the discharge.")
      .unit("m")
      .within(0, 1e5);
  fields.add("discharge", discharge, "The inflow.").unit("m³/s").within(1e-6, 1e6).required();
}

void FedEdge::describe(Fields& fields) {
  fields.add("discharge", discharge, "An inflow through the lowest part of the edge. The rest of the edge is a wall.")
      .unit("m³/s")
      .within(1e-6, 1e6);
  fields.add("span", span, "Where the inflow enters: from and to, in world coordinates along the edge.")
      .unit("m")
      .within(-farthest, farthest);
  fields.add("depth", depth, "The inflow's depth at the lowest point, which matters for supercritical flow.")
      .unit("m")
      .within(1e-3, 1000);
  fields.add("level", level, "The elevation of the water beyond the edge.").unit("m").within(-highest, highest);
  fields.demand(discharge.has_value() != level.has_value(),
                "give either a discharge or a level; null removes the one that a preset gave");
  fields.demand(discharge || !(span || depth), "span and depth describe a discharge; remove them, or give one");
}

void Edges::describe(Fields& fields) {
  for (std::size_t side = 0; side < by_side.size(); ++side) {
    fields.add(side_names[side], by_side[side],
               "`open` acts as if the river went on beyond the map; a `wall` lets nothing through.");
  }
}

void Boundary::describe(Fields& fields) {
  fields.add("sources", sources, "Springs on the map.").at_most(1000);
  fields.add("edges", edges, "What lies beyond each edge of the map.");
  fields.add("initial_level", initial_level, "Fills all ground below this elevation with still water at the start.")
      .unit("m")
      .within(-highest, highest);
}

double Boundary::discharge() const {
  double total = 0;
  for (const Source& source : sources) total += source.discharge;
  for (const Edge& edge : edges.by_side) {
    if (const auto* fed = std::get_if<FedEdge>(&edge)) total += fed->discharge.value_or(0);
  }
  return total;
}

void apply_boundary(const Boundary& boundary, double datum, const Plane& ground, bool nodata_drains, Problem& problem) {
  problem.openings.clear();
  problem.springs = place_springs(boundary.sources, problem, ground);
  if (boundary.initial_level) problem.initial_level = to_level(*boundary.initial_level - datum);

  std::array<std::vector<Cell>, 4> edges;
  bool driven = boundary.discharge() > 0;
  for (const Side side : sides) {
    const int index = static_cast<int>(side);
    edges[index] = edge_cells(problem, side, nodata_drains);
    const auto* fed = std::get_if<FedEdge>(&boundary.edges.by_side[index]);
    if (fed == nullptr) continue;
    if (fed->discharge) add_inlet(problem, side, edges[index], *fed, fmt::format("edges.{}", side_names[index]));
    if (!fed->level) continue;
    const float level = to_level(*fed->level - datum);
    for (const Cell cell : edges[index]) {
      problem.openings.push_back({cell, side, Opening::Type::level, level});
      driven = driven || (level > problem.bed_at(cell) && level > problem.initial_level.value_or(-wall_bed));
    }
  }

  // With nothing flowing in, a lake goes on beyond an open edge and keeps its level.
  if (driven) {
    if (nodata_drains) add_overfalls(problem, edges);
    const Regime regime(boundary.discharge() > 0 ? boundary.discharge() : 10);
    std::vector<Outlet> outlets = collect<Outlet>(4, 1, [&](int side, int /*end*/, std::vector<Outlet>& found) {
      const auto* type = std::get_if<EdgeType>(&boundary.edges.by_side[side]);
      if (type != nullptr && *type == EdgeType::open)
        found = fit_outlets(problem, static_cast<Side>(side), edges[side], regime);
    });
    add_outlets(problem, std::move(outlets), regime);
  }
  problem.sort_by_row();
}

}  // namespace riffle::river
