#include "progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

namespace riffle::cli {

ProgressBar::~ProgressBar() {
  if (!shown_.empty()) std::fputs("\r\033[K", stderr);
}

Progress ProgressBar::callback() {
  if (isatty(STDERR_FILENO) == 0) return {};
  return [this](std::string_view stage, double done) {
    constexpr std::size_t width = 30;
    const double share = std::clamp(done, 0.0, 1.0);
    const std::string filled(static_cast<std::size_t>(share * width), '#');
    const std::string line = fmt::format("\r{:<20} [{:<{}}] {:3.0f}%\033[K", stage, filled, width, 100 * share);
    if (line != shown_) std::fputs((shown_ = line).c_str(), stderr);
  };
}

}  // namespace riffle::cli
