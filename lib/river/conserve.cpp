// The discharge through each face gains conductance × the fall of a potential across it. Friction makes a river's
// discharge go as depth^(5/3), and so does the conductance: the correction keeps to the deep water.
#include "river/conserve.hpp"

#include <numeric>

#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "core/vector.hpp"
#include "river/poisson.hpp"

namespace riffle::river {
namespace {

/// Nodes side by side in one row.
struct Run {
  int first;
  int end;
  bool leaks = false;
};

class Projection {
 public:
  Projection(const Plane& depth, const Grid<Role>& roles, const Plane& firmness, Image& flow)
      : depth_(depth),
        roles_(roles),
        firmness_(firmness),
        flow_(flow),
        nodes_(depth.width(), depth.height(), 0, Start::unset) {
    problem_.cells = collect<Cell>(depth.height(), 16, [&](int first, int end, std::vector<Cell>& cells) {
      for (int y = first; y < end; ++y) {
        for (int x = 0; x < depth.width(); ++x) {
          nodes_(x, y) = no_node;
          if (depth(x, y) > 0 && roles(x, y) == Role::inner) cells.push_back({x, y});
        }
      }
    });
    for_each_node([&](int node) { nodes_(problem_.cells[node].x, problem_.cells[node].y) = node; });
  }

  /// Inflows are for cells one metre wide.
  std::vector<ClosedWater> run() {
    problem_.leak.resize(problem_.cells.size());
    problem_.supply.resize(problem_.cells.size());
    problem_.links = [&](int node) { return links_of(problem_.cells[node]); };
    for_each_node([&](int node) { add_faces(node); });
    std::vector<ClosedWater> closed = balance_closed_waters();
    const std::vector<double> potential = solve(problem_);

    const auto potential_at = [&](Cell cell) { return node_at(cell) == no_node ? 0 : potential[node_at(cell)]; };
    Image projected = make_image(depth_.width(), depth_.height(), 2);
    for_each_cell(depth_.width(), depth_.height(), [&](int x, int y) {
      if (nodes_(x, y) == no_node) {
        for (int axis = 0; axis < 2; ++axis) projected[axis](x, y) = flow_[axis](x, y);
        return;
      }
      std::array<double, 2> discharge{};
      std::array<double, 2> section{};
      for (const Side side : sides) {
        const Face face = face_of({x, y}, side);
        const double leaving =
            face.leaving + face.conductance * (potential_at({x, y}) - potential_at(Cell{x, y} + outward(side)));
        discharge[axis_of(side)] += outward_sign(side) * leaving;
        section[axis_of(side)] += face.depth;
      }
      for (int axis = 0; axis < 2; ++axis) projected[axis](x, y) = static_cast<float>(discharge[axis] / section[axis]);
    });
    flow_ = std::move(projected);
    return closed;
  }

 private:
  static constexpr int chunk = 8192;  // nodes in a task

  struct Face {
    double depth;
    double leaving;
    double conductance;
  };

  static int axis_of(Side side) { return runs_north(side) ? 0 : 1; }
  [[nodiscard]] int node_at(Cell cell) const {
    return nodes_.contains(cell.x, cell.y) ? nodes_(cell.x, cell.y) : no_node;
  }
  [[nodiscard]] int node_count() const { return static_cast<int>(problem_.cells.size()); }

  template <class Body>
  void for_each_node(const Body& body) const {
    for_each_chunk(node_count(), chunk, [&](int first, int end) {
      for (int node = first; node < end; ++node) body(node);
    });
  }

  [[nodiscard]] Face face_of(Cell cell, Side side) const {
    const auto [x, y] = cell + outward(side);
    const double own = depth_(cell.x, cell.y);
    if (!depth_.contains(x, y) || depth_(x, y) <= 0) return {own, 0, 0};
    const Plane& velocity = flow_[axis_of(side)];
    const double mean = (own + depth_(x, y)) / 2;
    // The floor keeps the system well conditioned where a film joins two pools.
    const double carried = mean + 0.01;
    const double yield = firmness_.empty() ? 1 : 1 - 0.49 * (firmness_(cell.x, cell.y) + firmness_(x, y));
    return {mean, outward_sign(side) * (own * velocity(cell.x, cell.y) + depth_(x, y) * velocity(x, y)) / 2,
            roles_(x, y) == Role::fixed ? 0 : yield * mean * std::sqrt(carried * std::sqrt(std::sqrt(carried)))};
  }

  void add_faces(int node) {
    for (const Side side : sides) {
      const Face face = face_of(problem_.cells[node], side);
      problem_.supply[node] -= face.leaving;
      if (node_at(problem_.cells[node] + outward(side)) == no_node) problem_.leak[node] += face.conductance;
    }
  }

  [[nodiscard]] std::array<PoissonProblem::Link, 4> links_of(Cell cell) const {
    std::array<PoissonProblem::Link, 4> links;
    std::ranges::transform(sides, links.begin(), [&](Side side) {
      return PoissonProblem::Link{node_at(cell + outward(side)), face_of(cell, side).conductance};
    });
    return links;
  }

  /// The nodes of each connected set that has no leak.
  [[nodiscard]] std::vector<std::vector<int>> closed_waters() const {
    const std::vector<Cell>& cells = problem_.cells;
    const std::vector<Run> runs = collect<Run>(node_count(), chunk, [&](int first, int end, std::vector<Run>& list) {
      for (int node = first; node < end; ++node) {
        if (node_at(cells[node] + Cell{-1, 0}) != no_node) continue;
        Run run{node, node};
        for (Cell cell = cells[node]; node_at(cell) != no_node; ++cell.x) run.leaks |= problem_.leak[run.end++] > 0;
        list.push_back(run);
      }
    });
    std::vector<int> joined(runs.size());
    std::iota(joined.begin(), joined.end(), 0);
    const auto root = [&](int run) {
      while (joined[run] != run) run = joined[run] = joined[joined[run]];
      return run;
    };
    const auto place = [&](int node, int rise) { return std::pair(cells[node].y + rise, cells[node].x); };
    for (int lower = 0, upper = 0; upper < std::ssize(runs);) {
      const auto lower_end = place(runs[lower].end - 1, 1);
      const auto upper_end = place(runs[upper].end - 1, 0);
      if (place(runs[lower].first, 1) <= upper_end && place(runs[upper].first, 0) <= lower_end)
        joined[root(upper)] = root(lower);
      ++(lower_end < upper_end ? lower : upper);
    }
    std::vector<bool> leaks(runs.size());
    for (int run = 0; run < std::ssize(runs); ++run) leaks[root(run)] = leaks[root(run)] || runs[run].leaks;
    std::vector<std::vector<int>> waters(runs.size());
    for (int run = 0; run < std::ssize(runs); ++run) {
      if (leaks[root(run)]) continue;
      for (int node = runs[run].first; node < runs[run].end; ++node) waters[root(run)].push_back(node);
    }
    std::erase(waters, std::vector<int>());
    return waters;
  }

  /// Water with no open cell has no way to shed a net inflow, so that is spread over all of it; and one of its nodes is
  /// tied down, as its potential is otherwise free.
  std::vector<ClosedWater> balance_closed_waters() {
    const auto depth_of = [&](int node) { return depth_(problem_.cells[node].x, problem_.cells[node].y); };
    std::vector<ClosedWater> closed;
    for (const std::vector<int>& water : closed_waters()) {
      double supply = 0;
      double volume = 0;
      for (const int node : water) supply += problem_.supply[node], volume += depth_of(node);
      for (const int node : water) problem_.supply[node] -= supply * depth_of(node) / volume;
      problem_.leak[std::ranges::max(water, {}, depth_of)] = 1;
      closed.push_back({{}, supply});
      for (const int node : water) closed.back().cells.push_back(problem_.cells[node]);
    }
    return closed;
  }

  const Plane& depth_;
  const Grid<Role>& roles_;
  const Plane& firmness_;  // may be empty
  Image& flow_;
  Grid<int> nodes_;
  PoissonProblem problem_;
};

}  // namespace

std::vector<ClosedWater> conserve(Sheet& sheet) {
  const auto [origin, cell_size, width, height] = sheet.place;
  const Grid<Role> roles = generate(width, height, [&, east = width - 1, north = height - 1](int x, int y) {
    const bool is_border = x == 0 || y == 0 || x == east || y == north;
    return is_border && sheet.roles(x, y) == Role::inner ? Role::open : sheet.roles(x, y);
  });
  std::vector<ClosedWater> closed = Projection(sheet.depth, roles, {}, sheet.flow).run();
  for (ClosedWater& water : closed) water.inflow *= cell_size;
  // An open cell has no balance to say what its flow is, so it goes on as the water beside it does.
  const Plane known =
      generate(width, height, [&](int x, int y) { return roles(x, y) == Role::open ? 0 : sheet.depth(x, y); });
  if (range_of(known).high > 0) extend(sheet.flow, known);
  return closed;
}

void add_conserved(Sheet& sheet, Image change, const Plane& firmness) {
  Projection(sheet.depth, Grid<Role>(sheet.place.width, sheet.place.height), firmness, change).run();
  for_each_cell(sheet.place.width, sheet.place.height, [&](int x, int y) {
    for (int axis = 0; axis < 2; ++axis) sheet.flow[axis](x, y) += change[axis](x, y);
  });
}

void open_ends(Sheet& sheet) {
  constexpr int reach = 3;  // cells over which the outline's direction is judged
  for_each_cell(sheet.place.width, sheet.place.height, [&](int x, int y) {
    if (!sheet.is_wet(x, y) ||
        std::ranges::all_of(sides, [&](Side side) { return sheet.is_wet(x + outward(side).x, y + outward(side).y); }))
      return;
    Vec2 out;
    for (int j = -reach; j <= reach; ++j) {
      for (int i = -reach; i <= reach; ++i) {
        if (!sheet.is_wet(x + i, y + j)) out = out + Vec2{static_cast<float>(i), static_cast<float>(j)};
      }
    }
    const Vec2 flow{sheet.flow[0](x, y), sheet.flow[1](x, y)};
    if (std::abs(dot(out, flow)) > 0.8F * length(out) * length(flow)) sheet.roles(x, y) = Role::open;
  });
}

}  // namespace riffle::river
