#pragma once

#include <riffle/progress.hpp>
#include <string>

namespace riffle::cli {

/// One line on stderr, drawn only on a terminal and wiped at the end.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// Empty where stderr is not a terminal.
  Progress callback();

 private:
  std::string shown_;
};

}  // namespace riffle::cli
