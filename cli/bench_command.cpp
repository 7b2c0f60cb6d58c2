#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "../bench/bench.hpp"
#include "command.hpp"
#include "core/fail.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "gpu/compute.hpp"

namespace riffle::cli {
namespace {

std::string readable_time(double seconds) {
  if (seconds >= 1) return fmt::format("{:.3g} s", seconds);
  return seconds >= 1e-3 ? fmt::format("{:.3g} ms", 1e3 * seconds) : fmt::format("{:.3g} µs", 1e6 * seconds);
}

class Bench final : public Command {
  void declare(Options& options) override {
    options.texts("names", "NAME", names_, "Benchmarks to run; by default the kernels");
    options.flag("--all", all_, "Time whole bakes too, which takes minutes");
    options.text("--recipe", "RECIPE", recipe_.source, "Time this recipe's simulation and bake instead");
    options.texts("--set", "KEY=VALUE", recipe_.overrides, "Change one of its keys; repeatable");
    options.choice("--backend", backend_, {"cpu", "gpu"}, "Where the kernels run; cpu by default");
    options.processor(threads_, device_);
  }

  Status run() override {
    const std::vector<bench::Benchmark> chosen = choose();
    std::optional<gpu::Device> device;
    if (backend_ == "gpu") device.emplace(device_);
    Compute compute = device ? Compute(Compute::Mode::gpu, *device) : Compute();
    Json result{{"rows", Json::array()}};
    const bench::Session session{
        compute, [&](const bench::Row& row) { json ? void(result["rows"].push_back(to_json(row))) : print(row); }};
    with_threads(threads_, [&] {
      const std::string processor =
          device ? device->info().name : fmt::format("{} threads, {}", thread_count(), vector_instructions());
      result["processor"] = processor;
      if (!json)
        fmt::print("| on {} | time | peak memory | rate or size | beside |\n|---|---|---|---|---|\n", processor);
      if (!recipe_.source.empty()) time_bake(session, std::filesystem::path(recipe_.source).filename(), recipe_);
      for (const bench::Benchmark& benchmark : chosen) benchmark.run(session);
    });
    if (json) print_json(result);
    return success;
  }

  [[nodiscard]] std::vector<bench::Benchmark> choose() const {
    std::vector<bench::Benchmark> chosen = bench::benchmarks();
    std::ranges::sort(chosen, {}, &bench::Benchmark::name);
    if (backend_ == "gpu")
      std::erase_if(chosen, [](const bench::Benchmark& one) { return one.scope != bench::Scope::both; });
    std::vector<std::string> known(chosen.size());
    std::ranges::transform(chosen, known.begin(), &bench::Benchmark::name);
    for (const std::string& name : names_) {
      if (std::ranges::count(known, name) == 0)
        fail_input("\"{}\" is no benchmark of this back end; there are {}", name, fmt::join(known, ", "));
    }
    const bool is_picked = !names_.empty() || !recipe_.source.empty();
    std::erase_if(chosen, [&](const bench::Benchmark& one) {
      return is_picked ? std::ranges::count(names_, one.name) == 0 : one.scope == bench::Scope::whole && !all_;
    });
    return chosen;
  }

  static Json to_json(const bench::Row& row) {
    Json entry{
        {"work", row.work}, {"seconds", rounded(row.seconds, 4)}, {"peak_bytes", row.peak_bytes}, {"rate", row.rate}};
    if (!row.baseline.empty())
      entry.update({{"baseline", row.baseline}, {"baseline_seconds", rounded(row.baseline_seconds, 4)}});
    return entry;
  }

  static void print(const bench::Row& row) {
    const double ratio = row.seconds / row.baseline_seconds;
    const std::string beside = row.baseline.empty() ? ""
                               : ratio < 0.5        ? fmt::format("{:.3g}× faster than {}", 1 / ratio, row.baseline)
                                                    : fmt::format("{:.2f}× the time of {}", ratio, row.baseline);
    fmt::print("| {} | {} | {} | {} | {} |\n", row.work, readable_time(row.seconds), readable_size(row.peak_bytes),
               row.rate, beside);
    std::fflush(stdout);
  }

  std::vector<std::string> names_;
  bool all_ = false;
  Recipe recipe_;
  std::string backend_;
  int threads_ = 0;
  DeviceChoice device_;
};

const Enrol<Bench> bench_command("bench", "Time the kernels in memory, or whole bakes");

}  // namespace
}  // namespace riffle::cli
