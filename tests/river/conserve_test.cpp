#include "river/conserve.hpp"

#include <doctest/doctest.h>

#include "core/noise.hpp"
#include "core/parallel.hpp"
#include "river/poisson.hpp"

namespace riffle::test {
namespace {

using river::no_node;
using river::PoissonProblem;

/// The wet cells of a square. Conductances span three orders of size, and a cell with no link to its west leaks a
/// little.
PoissonProblem problem_on(Grid<int>& nodes, const std::function<bool(int, int)>& is_wet) {
  PoissonProblem problem;
  nodes.fill(no_node);
  for (int y = 0; y < nodes.height(); ++y) {
    for (int x = 0; x < nodes.width(); ++x) {
      if (!is_wet(x, y)) continue;
      nodes(x, y) = static_cast<int>(problem.cells.size());
      problem.cells.push_back({x, y});
      problem.leak.push_back(nodes(x - 1, y) == no_node ? 1e-5 : 0);
      problem.supply.push_back(Random(3).between(nodes(x, y), -1, 1));
    }
  }
  problem.links = [&nodes, cells = problem.cells](int node) {
    std::array<PoissonProblem::Link, 4> links;
    for (int index = 0; const river::Side side : river::sides) {
      const river::Cell other = cells[node] + outward(side);
      const river::Cell twice = cells[node] + other;
      const float size = noise(Random(4), static_cast<float>(twice.x) / 40, static_cast<float>(twice.y) / 40);
      links[index++] = {nodes(other.x, other.y), std::pow(30.0, size)};
    }
    return links;
  };
  return problem;
}

}  // namespace

TEST_CASE("the Poisson solve balances islands, a winding thread and lone puddles, in the same bits on any threads") {
  const std::array<std::function<bool(int, int)>, 3> waters{
      [](int x, int y) { return noise(Random(1), static_cast<float>(x) / 9, static_cast<float>(y) / 9) > -0.3F; },
      [](int x, int y) { return y % 2 == 0 || x == (y % 4 == 1 ? 0 : 299); },
      [](int x, int y) { return x % 3 < 2 && y % 2 == 0; }};
  for (const auto& is_wet : waters) {
    Grid<int> nodes(300, 300, 1);
    const PoissonProblem problem = problem_on(nodes, is_wet);
    std::vector<double> alone;
    std::vector<double> shared;
    with_threads(1, [&] { alone = solve(problem); });
    with_threads(7, [&] { shared = solve(problem); });
    CHECK((alone == shared));
    double missed = 0;
    double supplied = 0;
    for (int node = 0; node < std::ssize(alone); ++node) {
      double leaving = problem.leak[node] * alone[node];
      for (const auto& [to, conductance] : problem.links(node))
        leaving += to == no_node ? 0 : conductance * (alone[node] - alone[to]);
      missed += std::abs(leaving - problem.supply[node]);
      supplied += std::abs(problem.supply[node]);
    }
    CHECK(missed < 1e-4 * supplied);
  }
}

TEST_CASE("waters are closed unless a side, and not a corner, joins them to an open edge") {
  const std::array<std::string_view, 6> map{"..........",  //
                                            ".#.#..#.#.",  //
                                            ".#.#..#.##",  //
                                            ".###..###.",  //
                                            "....#.....",  //
                                            ".........."};
  river::Sheet sheet({{0, 0}, 1, 10, 6});
  for_each_cell(10, 6, [&](int x, int y) { sheet.depth(x, y) = map[y][x] == '#' ? 1 : 0; });
  const std::vector<river::ClosedWater> closed = conserve(sheet);
  REQUIRE(closed.size() == 2);
  CHECK(closed[0].cells.size() == 7);
  CHECK(closed[1].cells == std::vector<river::Cell>{{4, 4}});
}

}  // namespace riffle::test
