#pragma once

#include <fmt/core.h>

#include <functional>
#include <string>

// Timings of kernels in memory, each beside its baseline. `riffle_bench [--threads N] [WORD...]` runs those whose
// names hold a word.
namespace riffle::bench {

/// A static one of these adds a benchmark.
struct Benchmark {
  Benchmark(std::string name, std::function<void()> run);
};

/// The shortest of repeated runs, in seconds: at least `least_runs` of them, and for about half a second.
double best_seconds(const std::function<void()>& work, int least_runs = 3);

}  // namespace riffle::bench
