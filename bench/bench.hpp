#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <functional>
#include <riffle/recipe.hpp>
#include <string>
#include <vector>

// The timings of `riffle bench`, each beside its baseline.
namespace riffle {
class Compute;
}

namespace riffle::bench {

struct Row {
  std::string work;
  double seconds = 0;
  std::string rate = {};      // in the work's own terms
  std::string baseline = {};  // what it is compared with, if anything
  double baseline_seconds = 0;
  double peak_bytes = 0;  // of the process since the row before, unless it is set
};

/// What a benchmark runs on, and reports to.
struct Session {
  Compute& compute;
  std::function<void(const Row&)> print;

  void record(Row row) const;
};

enum class Scope {
  cpu,    // a kernel in memory
  both,   // one that runs on either back end
  whole,  // whole bakes, which take minutes and run only when asked for
};

struct Benchmark {
  std::string name;
  Scope scope;
  std::function<void(const Session&)> run;
};

std::vector<Benchmark>& benchmarks();

/// A static one of these adds a benchmark.
struct Enrol {
  Enrol(const char* name, Scope scope, void (*run)(const Session&)) { benchmarks().push_back({name, scope, run}); }
};

/// Of this process since the last row, in bytes.
double peak_memory();

double seconds_of(const std::function<void()>& work);

/// The shortest of repeated runs: at least `least_runs` of them, and for about half a second.
double best_seconds(const std::function<void()>& work, int least_runs = 3);

/// The best time in which all threads copy this many bytes.
double copy_seconds(double bytes);

/// A folder of its own under the system's temporary one, which is removed with it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// A path in it that has not been given before.
  std::filesystem::path fresh() { return root_ / std::to_string(used_++); }

 private:
  std::filesystem::path root_;
  int used_ = 0;
};

/// Times a recipe's simulation alone, and its bake through the library and the program beside only encoding and
/// writing its images.
void time_bake(const Session& session, const std::string& name, const Recipe& recipe);

}  // namespace riffle::bench
