#pragma once

#include <array>
#include <vector>

#include "core/grid.hpp"

// A tile or a loop is closed if the step across its join is no larger than its other steps. Steps are root mean
// squares, and each meter gives the join's over the largest other.
namespace riffle {

/// Chance alone makes the join the largest step now and then, but not by this much.
inline constexpr double visible_break = 1.5;

class SeamMeter {
 public:
  void add(const Image& image);
  void add(const SeamMeter& other);
  [[nodiscard]] double ratio() const;

 private:
  std::array<std::vector<double>, 2> steps_;  // from each column, and each row, to the next
};

class LoopMeter {
 public:
  explicit LoopMeter(int frames) : steps_(frames) {}

  /// The step from `frame` to the next. Threads may add different ones at once.
  void add(int frame, const Image& from, const Image& to);
  /// 0 for fewer than four frames, which say nothing about motion.
  [[nodiscard]] double ratio() const;

 private:
  std::vector<double> steps_;
};

}  // namespace riffle
