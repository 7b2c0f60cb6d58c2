#pragma once

#include <vector>

#include "river/problem.hpp"

namespace riffle::river {

/// Σ conductance × (p − the neighbour's p) + leak × p = supply, at each node.
struct PoissonProblem {
  struct Link {
    int from;
    int to;
    double conductance;
  };

  std::vector<Cell> cells;  // of each node; near ones are merged on coarser levels
  std::vector<Link> links;
  std::vector<double> leak;  // each connected set of nodes needs some
  std::vector<double> supply;
};

/// Conjugate gradients under an aggregation multigrid, so time grows as the number of nodes.
std::vector<double> solve(const PoissonProblem& problem);

}  // namespace riffle::river
