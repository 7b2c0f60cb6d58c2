#pragma once

#include <filesystem>
#include <riffle/device.hpp>
#include <riffle/error.hpp>
#include <riffle/progress.hpp>
#include <riffle/recipe.hpp>
#include <string>
#include <vector>

namespace riffle {

/// How far the GPU strayed from the CPU in one stage. Errors and the tolerance are shares of `peak`.
struct StageResult {
  std::string recipe;
  std::string name;
  double max_error = 0;
  double rms_error = 0;
  double tolerance = 0;
  std::string reason;  // for the tolerance
  double peak = 0;     // the largest value, in `unit`
  std::string unit;
  int worst_x = 0;  // texels from the top left
  int worst_y = 0;
  int worst_channel = 0;

  [[nodiscard]] bool passed() const { return max_error <= tolerance; }
};

struct VerifyOptions {
  int threads = 0;
  DeviceChoice device;
  std::filesystem::path heat_maps;  // a folder for a picture of each stage's error; none if empty
  Progress progress;
};

struct Verification {
  DeviceInfo device;
  std::vector<StageResult> stages;
};

/// Runs every stage of each recipe on the CPU and on the GPU. With no Vulkan device it throws.
Verification verify(const std::vector<Recipe>& recipes, const VerifyOptions& options = {});

}  // namespace riffle
