#include "river/poisson.hpp"

#include <Eigen/SparseCholesky>
#include <deque>
#include <numeric>

#include "core/fail.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"

namespace riffle::river {
namespace {

using Matrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using Vector = Eigen::VectorXd;
using Entries = std::vector<Eigen::Triplet<double>>;

constexpr Eigen::Index direct_size = 3000;  // nodes that are quicker to factor than to coarsen
constexpr Eigen::Index chunk = 8192;

/// Calls `body(first, count)` on runs of rows, in parallel.
template <class Body>
void in_chunks(Eigen::Index rows, const Body& body) {
  parallel_for(static_cast<int>((rows + chunk - 1) / chunk),
               [&](int index) { body(index * chunk, std::min(chunk, rows - index * chunk)); });
}

Matrix assemble(Eigen::Index size, const Entries& entries) {
  Matrix matrix(size, size);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

struct Level {
  Matrix matrix;
  Vector damping;
  std::vector<int> parent;  // on the next level

  [[nodiscard]] Vector times(const Vector& x) const {
    Vector product(x.size());
    in_chunks(x.size(), [&](Eigen::Index first, Eigen::Index count) {
      product.segment(first, count) = matrix.middleRows(first, count) * x;
    });
    return product;
  }

  /// Merges linked nodes within each 2 × 2 block of cells, so that water on two sides of a wall stays apart.
  Matrix coarsen(std::vector<Cell>& cells) {
    const auto block = [](Cell cell) { return Cell{cell.x / 2, cell.y / 2}; };
    std::vector<Cell> blocks;
    parent.assign(cells.size(), -1);
    for (int seed = 0; seed < matrix.rows(); ++seed) {
      if (parent[seed] >= 0) continue;
      parent[seed] = static_cast<int>(blocks.size());
      blocks.push_back(block(cells[seed]));
      for (std::vector<int> open{seed}; !open.empty();) {
        const int node = open.back();
        open.pop_back();
        for (Matrix::InnerIterator link(matrix, node); link; ++link) {
          if (parent[link.col()] >= 0 || block(cells[link.col()]) != blocks.back()) continue;
          parent[link.col()] = parent[seed];
          open.push_back(static_cast<int>(link.col()));
        }
      }
    }
    cells = std::move(blocks);
    Entries entries;
    for (int node = 0; node < matrix.rows(); ++node) {
      for (Matrix::InnerIterator link(matrix, node); link; ++link)
        entries.emplace_back(parent[node], parent[link.col()], link.value());
    }
    return assemble(std::ssize(cells), entries);
  }
};

class Multigrid {
 public:
  Multigrid(Matrix matrix, std::vector<Cell> cells) {
    levels_.emplace_back().matrix.swap(matrix);
    // Puddles that touch nothing never merge, so the depth is bounded too.
    while (levels_.back().matrix.rows() > direct_size && levels_.size() < 10) {
      Level& fine = levels_.back();
      fine.damping = 0.8 * fine.matrix.diagonal().cwiseInverse();
      Matrix coarse = fine.coarsen(cells);
      levels_.emplace_back().matrix.swap(coarse);
    }
    coarsest_.compute(levels_.back().matrix);
  }

  [[nodiscard]] const Level& finest() const { return levels_.front(); }

  /// One symmetric cycle from a guess of 0.
  [[nodiscard]] Vector cycle(const Vector& supply, std::size_t depth = 0) const {
    if (depth + 1 == levels_.size()) return coarsest_.solve(supply);
    const Level& level = levels_[depth];
    Vector x = level.damping.cwiseProduct(supply);
    const Vector residual = supply - level.times(x);
    Vector gathered = Vector::Zero(levels_[depth + 1].matrix.rows());
    for (Eigen::Index node = 0; node < x.size(); ++node) gathered[level.parent[node]] += residual[node];
    // Merged nodes are twice too stiff in two dimensions, which this nearly undoes.
    const Vector correction = 1.8 * cycle(gathered, depth + 1);
    for (Eigen::Index node = 0; node < x.size(); ++node) x[node] += correction[level.parent[node]];
    return x + level.damping.cwiseProduct(supply - level.times(x));
  }

 private:
  std::deque<Level> levels_;
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> coarsest_;
};

}  // namespace

std::vector<double> solve(const PoissonProblem& problem) {
  const Eigen::Index size = std::ssize(problem.cells);
  if (size == 0) return {};
  require_memory(400.0 * static_cast<double>(size), fmt::format("conserving the flow in {} wet cells", size),
                 "raise map_cell_size");
  std::vector<double> diagonal = problem.leak;
  Entries entries;
  for (const auto& [from, to, conductance] : problem.links) {
    entries.emplace_back(from, to, -conductance);
    entries.emplace_back(to, from, -conductance);
    diagonal[from] += conductance;
    diagonal[to] += conductance;
  }
  for (int node = 0; node < size; ++node) entries.emplace_back(node, node, diagonal[node]);
  const Multigrid multigrid(assemble(size, std::exchange(entries, {})), problem.cells);

  Vector residual = Eigen::Map<const Vector>(problem.supply.data(), size);
  Vector x = Vector::Zero(size);
  Vector direction = Vector::Zero(size);
  // Errors add up along a river, so they are summed as they are and not as squares.
  const double enough = 1e-4 * residual.lpNorm<1>();
  double before = 1;
  for (int step = 0; residual.lpNorm<1>() > enough; ++step) {
    if (step == 1000) fail_input("the flow cannot be made to conserve water; its depths differ too widely");
    const Vector guess = multigrid.cycle(residual);
    const double now = residual.dot(guess);
    direction = guess + now / std::exchange(before, now) * direction;
    const Vector change = multigrid.finest().times(direction);
    const double stride = now / direction.dot(change);
    x += stride * direction;
    residual -= stride * change;
  }
  return {x.begin(), x.end()};
}

}  // namespace riffle::river
