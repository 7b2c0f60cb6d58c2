#include "bake/continuity.hpp"

#include <numeric>

namespace riffle {
namespace {

/// Of sums of squares, the last being the join's.
double join_ratio(const std::vector<double>& steps) {
  if (steps.size() < 4) return 0;
  return std::sqrt(steps.back() / (*std::max_element(steps.begin(), steps.end() - 1) + 1e-20));
}

/// Partial sums side by side, which the compiler can keep in vectors.
double squared_gap(const float* from, const float* to, int count) {
  std::array<double, 8> sums{};
  int x = 0;
  for (; x + 8 <= count; x += 8) {
    for (int lane = 0; lane < 8; ++lane) sums[lane] += square(to[x + lane] - from[x + lane]);
  }
  for (; x < count; ++x) sums[0] += square(to[x] - from[x]);
  return std::reduce(sums.begin(), sums.end());
}

}  // namespace

void SeamMeter::add(const Image& image) {
  for (const Plane& plane : image) {
    steps_[0].resize(plane.width());
    steps_[1].resize(plane.height());
    for (int y = 0; y < plane.height(); ++y) {
      const float* row = plane.row(y);
      const int last = plane.width() - 1;
      for (int x = 0; x < last; ++x) steps_[0][x] += square(row[x + 1] - row[x]);
      steps_[0][last] += square(row[0] - row[last]);
      steps_[1][y] += squared_gap(row, plane.row((y + 1) % plane.height()), plane.width());
    }
  }
}

void SeamMeter::add(const SeamMeter& other) {
  for (const int axis : {0, 1}) {
    steps_[axis].resize(std::max(steps_[axis].size(), other.steps_[axis].size()));
    std::ranges::transform(other.steps_[axis], steps_[axis], steps_[axis].begin(), std::plus());
  }
}

double SeamMeter::ratio() const { return std::max(join_ratio(steps_[0]), join_ratio(steps_[1])); }

void LoopMeter::add(int frame, const Image& from, const Image& to) {
  for (std::size_t channel = 0; channel < from.size(); ++channel) {
    for (int y = 0; y < from[0].height(); ++y)
      steps_[frame] += squared_gap(from[channel].row(y), to[channel].row(y), from[0].width());
  }
}

double LoopMeter::ratio() const { return join_ratio(steps_); }

}  // namespace riffle
