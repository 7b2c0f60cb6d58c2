#include "bake/continuity.hpp"

namespace riffle {
namespace {

/// Of sums of squares, the last being the join's.
double join_ratio(const std::vector<double>& steps) {
  if (steps.size() < 4) return 0;
  return std::sqrt(steps.back() / (*std::max_element(steps.begin(), steps.end() - 1) + 1e-20));
}

double squared_step(const Image& from, const Image& to) {
  double sum = 0;
  for (std::size_t channel = 0; channel < from.size(); ++channel) {
    for (int y = 0; y < from[0].height(); ++y) {
      for (int x = 0; x < from[0].width(); ++x) sum += square(to[channel](x, y) - from[channel](x, y));
    }
  }
  return sum;
}

}  // namespace

void SeamMeter::add(const Image& image) {
  for (const Plane& plane : image) {
    steps_[0].resize(plane.width());
    steps_[1].resize(plane.height());
    for (int y = 0; y < plane.height(); ++y) {
      const float* next_row = plane.row((y + 1) % plane.height());
      for (int x = 0; x < plane.width(); ++x) {
        steps_[0][x] += square(plane(x + 1 < plane.width() ? x + 1 : 0, y) - plane(x, y));
        steps_[1][y] += square(next_row[x] - plane(x, y));
      }
    }
  }
}

double SeamMeter::ratio() const { return std::max(join_ratio(steps_[0]), join_ratio(steps_[1])); }

void LoopMeter::add(Image frame) {
  if (first_.empty()) {
    first_ = clone(frame);
  } else {
    steps_.push_back(squared_step(last_, frame));
  }
  last_ = std::move(frame);
}

double LoopMeter::ratio() const {
  std::vector<double> steps = steps_;
  steps.push_back(squared_step(last_, first_));
  return join_ratio(steps);
}

}  // namespace riffle
