// Notay's K-cycle: each coarser level is itself solved by two steps of flexible conjugate gradients, which keeps the
// number of steps on the finest from growing with its size. All work goes by strips of whole pairs of rows. A strip
// holds every node that merges with its own, and does not depend on the threads, so neither does the result.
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
using Link = PoissonProblem::Link;

constexpr int direct_size = 2500;  // nodes that are quicker to factor than to coarsen
constexpr int most_levels = 10;    // puddles that touch nothing never merge

Cell block_of(Cell cell) { return {cell.x / 2, cell.y / 2}; }

/// The first node of each strip, and then the number of nodes.
std::vector<int> cut_strips(const std::vector<Cell>& cells) {
  const auto count = static_cast<int>(cells.size());
  const int least = std::clamp(count / 64, 1024, 16384);
  std::vector<int> starts{0};
  while (starts.back() < count) {
    const int pair = cells[std::min(starts.back() + least, count) - 1].y / 2;
    const auto end = std::ranges::partition_point(cells, [&](Cell cell) { return cell.y / 2 <= pair; });
    starts.push_back(static_cast<int>(end - cells.begin()));
  }
  return starts;
}

/// Consecutive rows of a matrix.
struct Rows {
  std::vector<int> ends;
  std::vector<Link> links;
  std::vector<double> leak;
};

struct Level {
  std::vector<int> starts;  // of the strips
  Matrix links;             // conductances; the system's matrix is `diagonal` less these
  Vector leak, diagonal, inverse;
  Eigen::VectorXi parent;  // on the next level
  Vector residual, x, guess, corrected, direction, change;

  [[nodiscard]] int size() const { return starts.back(); }
  [[nodiscard]] int strips() const { return static_cast<int>(starts.size()) - 1; }

  /// Adds up `body(first, end)` over the strips.
  template <class Sum = double, class Body>
  Sum sum(const Body& body, Sum zero = 0) const {
    return reduce_in_order(
        strips(), zero, [&](int strip) -> Sum { return body(starts[strip], starts[strip + 1]); },
        [](const Sum& a, const Sum& b) -> Sum { return a + b; });
  }

  template <class Body>
  void each(const Body& body) const {
    parallel_for(strips(), [&](int strip) { body(starts[strip], starts[strip + 1]); });
  }

  /// Σ conductance × `value(neighbour)`
  template <class Value>
  [[nodiscard]] double pull(int node, const Value& value) const {
    double total = 0;
    for (Matrix::InnerIterator link(links, node); link; ++link) total += link.value() * value(link.index());
    return total;
  }

  /// One row of the system's matrix times `values`.
  [[nodiscard]] double times(int node, const Vector& values) const {
    return diagonal[node] * values[node] - pull(node, [&](int other) { return values[other]; });
  }

  Level(const std::vector<Cell>& cells, std::vector<Rows> parts) : starts(cut_strips(cells)), links(size(), size()) {
    for (Vector* vector : {&leak, &diagonal, &inverse, &residual, &x, &guess, &corrected, &direction, &change})
      vector->resize(size());
    std::vector<std::pair<int, int>> firsts{{0, 0}};  // of each part: its node and its link
    for (const Rows& part : parts)
      firsts.emplace_back(firsts.back().first + part.ends.size(), firsts.back().second + part.links.size());
    links.resizeNonZeros(firsts.back().second);
    parallel_for(static_cast<int>(parts.size()), [&](int index) {
      const Rows part = std::move(parts[index]);
      const auto [first_node, first_link] = firsts[index];
      for (int row = 0, at = 0; row < std::ssize(part.ends); ++row) {
        const int node = first_node + row;
        diagonal[node] = leak[node] = part.leak[row];
        for (; at < part.ends[row]; ++at) {
          links.innerIndexPtr()[first_link + at] = part.links[at].to;
          links.valuePtr()[first_link + at] = part.links[at].conductance;
          diagonal[node] += part.links[at].conductance;
        }
        links.outerIndexPtr()[node + 1] = first_link + at;
        inverse[node] = 1 / diagonal[node];
      }
    });
  }
};

/// Closes a row whose links were appended in any order, and may repeat a node.
void end_row(Rows& rows, double leak) {
  const auto first = rows.links.begin() + (rows.ends.empty() ? 0 : rows.ends.back());
  std::ranges::sort(first, rows.links.end(), {}, [](Link link) { return std::pair(link.to, link.conductance); });
  auto end = first;
  for (auto link = first; link != rows.links.end(); ++link) {
    if (end != first && (end - 1)->to == link->to) {
      (end - 1)->conductance += link->conductance;
    } else {
      *end++ = *link;
    }
  }
  rows.links.erase(end, rows.links.end());
  rows.ends.push_back(static_cast<int>(rows.links.size()));
  rows.leak.push_back(leak);
}

std::vector<Rows> finest_rows(const PoissonProblem& problem) {
  const std::vector<int> starts = cut_strips(problem.cells);
  std::vector<Rows> parts(starts.size() - 1);
  parallel_for(static_cast<int>(parts.size()), [&](int strip) {
    Rows rows;
    rows.links.reserve(4 * (starts[strip + 1] - starts[strip]));
    for (int node = starts[strip]; node < starts[strip + 1]; ++node) {
      std::ranges::copy_if(problem.links(node), std::back_inserter(rows.links),
                           [](Link link) { return link.to != no_node; });
      end_row(rows, problem.leak[node]);
    }
    parts[strip] = std::move(rows);
  });
  return parts;
}

/// The nodes of a strip in the groups that merge.
struct Groups {
  std::vector<int> nodes;
  std::vector<int> ends;
};

/// Linked nodes within each 2 × 2 block of cells merge, so that water on two sides of a wall stays apart. Parents count
/// from 0 in each strip.
Groups group_strip(Level& level, const std::vector<Cell>& cells, int first, int end) {
  Groups groups;
  level.parent.segment(first, end - first).setConstant(no_node);
  const auto join = [&](int node) {
    level.parent[node] = static_cast<int>(groups.ends.size());
    groups.nodes.push_back(node);
  };
  for (int seed = first; seed < end; ++seed) {
    if (level.parent[seed] != no_node) continue;
    join(seed);
    for (std::size_t next = groups.nodes.size() - 1; next < groups.nodes.size(); ++next) {
      for (Matrix::InnerIterator link(level.links, groups.nodes[next]); link; ++link) {
        if (block_of(cells[link.index()]) == block_of(cells[seed]) && level.parent[link.index()] == no_node)
          join(link.index());
      }
    }
    groups.ends.push_back(static_cast<int>(groups.nodes.size()));
  }
  return groups;
}

/// Returns the next level's cells and rows.
std::pair<std::vector<Cell>, std::vector<Rows>> coarsen(Level& level, const std::vector<Cell>& cells) {
  level.parent.resize(level.size());
  std::vector<Groups> groups(level.strips());
  parallel_for(level.strips(), [&](int strip) {
    groups[strip] = group_strip(level, cells, level.starts[strip], level.starts[strip + 1]);
  });
  std::vector<int> firsts{0};
  for (const Groups& strip : groups) firsts.push_back(firsts.back() + static_cast<int>(strip.ends.size()));
  parallel_for(level.strips(), [&](int strip) {
    for (const int node : groups[strip].nodes) level.parent[node] += firsts[strip];
  });
  std::vector<Cell> blocks(firsts.back());
  std::vector<Rows> parts(level.strips());
  parallel_for(level.strips(), [&](int strip) {
    Rows rows;
    for (int at = 0, parent = firsts[strip]; const int end : groups[strip].ends) {
      blocks[parent] = block_of(cells[groups[strip].nodes[at]]);
      double leak = 0;
      for (; at < end; ++at) {
        leak += level.leak[groups[strip].nodes[at]];
        for (Matrix::InnerIterator link(level.links, groups[strip].nodes[at]); link; ++link) {
          if (level.parent[link.index()] != parent) rows.links.push_back({level.parent[link.index()], link.value()});
        }
      }
      end_row(rows, leak);
      ++parent;
    }
    parts[strip] = std::move(rows);
  });
  return {std::move(blocks), std::move(parts)};
}

class Multigrid {
 public:
  explicit Multigrid(const PoissonProblem& problem) {
    levels_.emplace_back(problem.cells, finest_rows(problem));
    for (std::vector<Cell> cells; levels_.back().size() > direct_size && levels_.size() < most_levels;) {
      auto [blocks, rows] = coarsen(levels_.back(), levels_.size() == 1 ? problem.cells : cells);
      cells = std::move(blocks);
      levels_.emplace_back(cells, std::move(rows));
    }
    coarsest_.compute(Matrix(levels_.back().diagonal.asDiagonal()) - levels_.back().links);
  }

  Level& finest() { return levels_.front(); }

  /// Moves a level's `x`, from 0 if `is_first`, and updates its residual. Returns the sum of that one's sizes.
  double step(std::size_t depth, bool is_first) {
    Level& level = levels_[depth];
    const auto part = [](Vector& vector, int first, int end) { return vector.segment(first, end - first); };
    cycle(depth);
    if (is_first) {
      level.direction.swap(level.guess);
    } else {
      const Eigen::Array2d dots = level.sum<Eigen::Array2d>(
          [&](int first, int end) {
            return Eigen::Array2d(dot(level.guess, level.change, first, end),
                                  dot(level.direction, level.change, first, end));
          },
          {0, 0});
      level.each([&](int first, int end) {
        part(level.direction, first, end) =
            part(level.guess, first, end) - ratio(dots) * part(level.direction, first, end);
      });
    }
    const double stride = ratio(level.sum<Eigen::Array2d>(
        [&](int first, int end) {
          for (int node = first; node < end; ++node) level.change[node] = level.times(node, level.direction);
          return Eigen::Array2d(dot(level.direction, level.residual, first, end),
                                dot(level.direction, level.change, first, end));
        },
        {0, 0}));
    return level.sum([&](int first, int end) {
      if (is_first) part(level.x, first, end).setZero();
      part(level.x, first, end) += stride * part(level.direction, first, end);
      part(level.residual, first, end) -= stride * part(level.change, first, end);
      return part(level.residual, first, end).lpNorm<1>();
    });
  }

 private:
  static double dot(const Vector& a, const Vector& b, int first, int end) {
    return a.segment(first, end - first).dot(b.segment(first, end - first));
  }
  static double ratio(const Eigen::Array2d& dots) { return dots[1] > 0 ? dots[0] / dots[1] : 0; }

  /// Guesses the answer to a level's residual: Gauss–Seidel up each strip, the next level, and back down each strip.
  void cycle(std::size_t depth) {
    Level& level = levels_[depth];
    Vector& guess = level.guess;
    if (depth + 1 == levels_.size()) {
      guess = coarsest_.solve(level.residual);
      return;
    }
    Level& coarse = levels_[depth + 1];
    level.each([&](int first, int end) {
      for (int node = first; node < end; ++node) {
        const auto earlier = [&](int other) { return other >= first && other < node ? guess[other] : 0; };
        guess[node] = (level.residual[node] + level.pull(node, earlier)) * level.inverse[node];
      }
    });
    level.each([&](int first, int end) {
      const int last_parent = end < level.size() ? level.parent[end] : coarse.size();
      coarse.residual.segment(level.parent[first], last_parent - level.parent[first]).setZero();
      for (int node = first; node < end; ++node)
        coarse.residual[level.parent[node]] += level.residual[node] - level.times(node, guess);
    });
    if (depth + 2 == levels_.size()) {
      coarse.x = coarsest_.solve(coarse.residual);
    } else {
      step(depth + 1, true);
      // Where levels hardly shrink, two steps on each would cost more on every one than on the one above.
      if (coarse.size() < 0.55 * level.size()) step(depth + 1, false);
    }
    level.each([&](int first, int end) {
      for (int node = first; node < end; ++node) level.corrected[node] = guess[node] + coarse.x[level.parent[node]];
    });
    level.each([&](int first, int end) {
      for (int node = end; node-- > first;) {
        const auto latest = [&](int other) { return (other > node && other < end ? guess : level.corrected)[other]; };
        guess[node] = (level.residual[node] + level.pull(node, latest)) * level.inverse[node];
      }
    });
  }

  std::deque<Level> levels_;
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> coarsest_;
};

}  // namespace

std::vector<double> solve(const PoissonProblem& problem) {
  const Eigen::Index size = std::ssize(problem.cells);
  if (size == 0) return {};
  require_memory(300.0 * static_cast<double>(size), fmt::format("conserving the flow in {} wet cells", size),
                 "raise map_cell_size");
  Multigrid multigrid(problem);
  Level& finest = multigrid.finest();
  // Errors add up along a river, so they are summed as they are and not as squares.
  const double enough = 1e-4 * finest.sum([&](int first, int end) {
    return (finest.residual.segment(first, end - first) = Eigen::Map<const Vector>(&problem.supply[first], end - first))
        .lpNorm<1>();
  });
  for (int step = 0; multigrid.step(0, step == 0) > enough; ++step) {
    if (step == 500) fail_input("the flow cannot be made to conserve water; its depths differ too widely");
  }
  return {finest.x.begin(), finest.x.end()};
}

}  // namespace riffle::river
