#include <nlohmann/json.hpp>
#include <riffle/verify.hpp>

#include "command.hpp"
#include "core/fail.hpp"
#include "progress_bar.hpp"

namespace riffle::cli {
namespace {

/// JSON has no infinity.
double finite(double error) { return rounded(std::min(error, 1e30), 4); }

void print_document(const Verification& result, bool passed) {
  Json stages = Json::array();
  for (const StageResult& stage : result.stages) {
    stages.push_back({{"recipe", stage.recipe},
                      {"name", stage.name},
                      {"max_error", finite(stage.max_error)},
                      {"rms_error", finite(stage.rms_error)},
                      {"tolerance", stage.tolerance},
                      {"passed", stage.passed()},
                      {"peak", finite(stage.peak)},
                      {"unit", stage.unit},
                      {"worst", {{"x", stage.worst_x}, {"y", stage.worst_y}, {"channel", stage.worst_channel}}},
                      {"reason", stage.reason}});
  }
  print_json({{"device", result.device.name},
              {"hardware", result.device.is_hardware},
              {"passed", passed},
              {"stages", stages}});
}

void print_table(const Verification& result, bool passed) {
  fmt::print("device: {} ({})\nErrors are shares of each stage's peak value.\n\n", result.device.name,
             result.device.is_hardware ? "hardware" : "software");
  fmt::print("{:<18} {:<28} {:>8} {:>8} {:>9} {:>14}  {:<20}\n", "recipe", "stage", "largest", "RMS", "tolerance",
             "peak", "worst x, y, channel");
  for (const StageResult& stage : result.stages) {
    fmt::print("{:<18} {:<28} {:8.1e} {:8.1e} {:9.0e} {:9.3g} {:<4}  {:<20} {}\n", stage.recipe, stage.name,
               stage.max_error, stage.rms_error, stage.tolerance, stage.peak, stage.unit == "1" ? "" : stage.unit,
               fmt::format("{}, {}, {}", stage.worst_x, stage.worst_y, stage.worst_channel),
               stage.passed() ? "ok" : "MISMATCH");
  }
  fmt::print("\n{}\n", passed ? "The GPU agrees with the CPU in every stage." : "The GPU and the CPU disagree.");
}

class Verify final : public Command {
  void declare(Options& options) override {
    options.recipe(recipe_, Need::optional);
    options.flag("--all", all_, "Verify every preset");
    options.text("--heat-maps", "DIR", heat_maps_, "A folder for a picture of each stage's error");
    options.processor(threads_, device_);
  }

  Status run() override {
    if (all_ == !recipe_.source.empty()) fail_input("give verify either a recipe or --all");
    std::vector<Recipe> recipes;
    if (!all_) recipes.push_back(recipe_);
    for (const Preset& preset : all_ ? presets() : std::vector<Preset>()) {
      // The libraries are made of the other presets.
      if (preset.kind != "batch") recipes.push_back({preset.name, recipe_.overrides});
    }

    const Verification result = [&] {
      ProgressBar bar;
      return verify(recipes, {threads_, device_, heat_maps_, bar.callback()});
    }();
    const bool passed = !result.stages.empty() && std::ranges::all_of(result.stages, &StageResult::passed);
    (json ? print_document : print_table)(result, passed);
    return passed ? success : differs;
  }

  Recipe recipe_;
  bool all_ = false;
  std::string heat_maps_;
  int threads_ = 0;
  DeviceChoice device_;
};

const Enrol<Verify> verify_command("verify", "Run every stage on the CPU and on the GPU, and compare them");

}  // namespace
}  // namespace riffle::cli
