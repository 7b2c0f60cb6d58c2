#include "bench.hpp"

#include <malloc.h>

#include <chrono>
#include <cstring>
#include <fstream>

#include "core/fail.hpp"
#include "core/parallel.hpp"

namespace riffle::bench {

std::vector<Benchmark>& benchmarks() {
  static std::vector<Benchmark> all;
  return all;
}

double peak_memory() {
  std::ifstream status("/proc/self/status");
  double kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kilobytes;
  }
  return 1024 * kilobytes;
}

void Session::record(Row row) const {
  if (row.peak_bytes == 0) row.peak_bytes = peak_memory();
  print(row);
  // Writing 5 starts the peak over from what is resident now.
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;
}

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double best_seconds(const std::function<void()>& work, int least_runs) {
  double best = 1e30;
  double total = 0;
  for (int run = 0; run < least_runs || total < 0.5; ++run) {
    const double seconds = seconds_of(work);
    best = std::min(best, seconds);
    total += seconds;
  }
  return best;
}

double copy_seconds(double bytes) {
  const auto share = static_cast<std::size_t>(bytes / thread_count());
  const std::vector<char> from(share * thread_count(), 1);
  std::vector<char> to(from.size());
  return best_seconds([&] {
    parallel_bands(thread_count(), [&](int part) { std::memcpy(&to[part * share], &from[part * share], share); });
  });
}

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "riffle-bench-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) fail_environment("{}: {}", pattern, std::strerror(errno));
  root_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  remove_all(root_, ignored);
}

}  // namespace riffle::bench
