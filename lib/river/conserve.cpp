// The discharge through each face gains conductance × the fall of a potential across it. Friction makes a river's
// discharge go as depth^(5/3), and so does the conductance: the correction keeps to the deep water.
#include "river/conserve.hpp"

#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "core/vector.hpp"
#include "river/poisson.hpp"

namespace riffle::river {
namespace {

constexpr int no_node = -1;

class Projection {
 public:
  Projection(const Plane& depth, const Grid<Role>& roles, const Plane& firmness, Image& flow)
      : depth_(depth), roles_(roles), firmness_(firmness), flow_(flow), nodes_(depth.width(), depth.height(), 1) {
    nodes_.fill(no_node);
    for (int y = 0; y < depth.height(); ++y) {
      for (int x = 0; x < depth.width(); ++x) {
        if (depth(x, y) <= 0 || roles(x, y) != Role::inner) continue;
        nodes_(x, y) = static_cast<int>(problem_.cells.size());
        problem_.cells.push_back({x, y});
      }
    }
  }

  /// Inflows are for cells one metre wide.
  std::vector<ClosedWater> run() {
    problem_.leak.resize(problem_.cells.size());
    problem_.supply.resize(problem_.cells.size());
    for (int node = 0; node < std::ssize(problem_.cells); ++node) connect(node);
    std::vector<ClosedWater> closed = balance_closed_waters();
    const std::vector<double> potential = solve(problem_);

    const auto potential_at = [&](Cell cell) { return node_at(cell) == no_node ? 0 : potential[node_at(cell)]; };
    Image projected = clone(flow_);
    for_each_cell(depth_.width(), depth_.height(), [&](int x, int y) {
      if (nodes_(x, y) == no_node) return;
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
  struct Face {
    double depth;
    double leaving;
    double conductance;
  };

  static int axis_of(Side side) { return runs_north(side) ? 0 : 1; }
  [[nodiscard]] int node_at(Cell cell) const { return nodes_(cell.x, cell.y); }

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

  void connect(int node) {
    for (const Side side : sides) {
      const Face face = face_of(problem_.cells[node], side);
      const int other = node_at(problem_.cells[node] + outward(side));
      problem_.supply[node] -= face.leaving;
      if (other == no_node) problem_.leak[node] += face.conductance;
      if (other > node) problem_.links.push_back({node, other, face.conductance});
    }
  }

  /// Water with no open cell has no way to shed a net inflow, so that is spread over all of it; and one of its nodes is
  /// tied down, as its potential is otherwise free.
  std::vector<ClosedWater> balance_closed_waters() {
    std::vector<ClosedWater> closed;
    std::vector<bool> is_seen(problem_.cells.size());
    for (int seed = 0; seed < std::ssize(is_seen); ++seed) {
      if (is_seen[seed]) continue;
      is_seen[seed] = true;
      std::vector<int> water{seed};
      double leak = 0;
      double supply = 0;
      double volume = 0;
      const auto depth_of = [&](int node) { return depth_(problem_.cells[node].x, problem_.cells[node].y); };
      for (std::size_t next = 0; next < water.size(); ++next) {
        const int node = water[next];
        leak += problem_.leak[node];
        supply += problem_.supply[node];
        volume += depth_of(node);
        for (const Side side : sides) {
          const int other = node_at(problem_.cells[node] + outward(side));
          if (other != no_node && !is_seen[other]) is_seen[other] = true, water.push_back(other);
        }
      }
      if (leak > 0) continue;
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
