#include <chrono>
#include <map>

#include "bench.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"

namespace riffle::bench {
namespace {

std::map<std::string, std::function<void()>>& registry() {
  static std::map<std::string, std::function<void()>> all;
  return all;
}

}  // namespace

Benchmark::Benchmark(std::string name, std::function<void()> run) { registry()[std::move(name)] = std::move(run); }

double best_seconds(const std::function<void()>& work, int least_runs) {
  double best = 1e30;
  double total = 0;
  for (int run = 0; run < least_runs || total < 0.5; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    best = std::min(best, seconds);
    total += seconds;
  }
  return best;
}

}  // namespace riffle::bench

int main(int count, char** arguments) try {
  using namespace riffle;
  std::vector<std::string> words(arguments + 1, arguments + count);
  int threads = 0;
  if (words.size() >= 2 && words[0] == "--threads") {
    threads = std::stoi(words[1]);
    words.erase(words.begin(), words.begin() + 2);
  }
  with_threads(threads, [&] {
    fmt::print("{} threads, {}\n", thread_count(), vector_instructions());
    for (const auto& entry : bench::registry()) {
      const auto is_named = [&](const std::string& word) { return entry.first.find(word) != std::string::npos; };
      if (words.empty() || std::ranges::any_of(words, is_named)) entry.second();
    }
  });
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
