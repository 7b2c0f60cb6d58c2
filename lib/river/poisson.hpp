#pragma once

#include <functional>
#include <vector>

#include "river/problem.hpp"

namespace riffle::river {

inline constexpr int no_node = -1;

/// Σ conductance × (p − the neighbour's p) + leak × p = supply, at each node.
struct PoissonProblem {
  struct Link {
    int to = no_node;
    double conductance = 0;  // the same from either end
  };

  std::vector<Cell> cells;  // of each node, row by row; near ones are merged on coarser levels
  std::function<std::array<Link, 4>(int node)> links;
  std::vector<double> leak;  // each connected set of nodes needs some
  std::vector<double> supply;
};

/// Conjugate gradients under an aggregation multigrid, so time grows as the number of nodes.
std::vector<double> solve(const PoissonProblem& problem);

}  // namespace riffle::river
