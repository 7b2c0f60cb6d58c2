#pragma once

#include <functional>
#include <mutex>
#include <riffle/verify.hpp>

#include "gpu/device.hpp"

namespace riffle {

/// A step of a simulation that exists on both the CPU and the GPU.
struct Stage {
  std::string_view name;
  std::string_view unit;
  double tolerance;  // as a share of the CPU result's largest value
  std::string_view reason;
  double least_peak = 1e-6;  // a result smaller than this is judged as if it were this large
};

/// Runs stages on the chosen back end, or on both to compare them.
class Compute {
 public:
  enum class Mode { cpu, gpu, compare };

  struct Comparison {
    StageResult result;
    Plane errors;  // of the worst run, over the tolerance
  };

  Compute() = default;
  Compute(Mode mode, gpu::Device& device) : mode_(mode), device_(&device) {}

  [[nodiscard]] Mode mode() const { return mode_; }
  /// Only where the mode is not `cpu`.
  [[nodiscard]] gpu::Device& device() const { return *device_; }

  /// When comparing, it returns the CPU's result, so each stage is judged on the same input.
  Image run(const Stage& stage, const std::function<Image()>& on_cpu, const std::function<Image(gpu::Device&)>& on_gpu);

  /// For stages that are not one call, such as a simulation in lock step. A list is an image one row high.
  void compare(const Stage& stage, const Image& from_cpu, const Image& from_gpu);

  [[nodiscard]] const std::vector<Comparison>& comparisons() const { return comparisons_; }

  /// When comparing, runs `work` on the CPU alone, to reach a later frame quickly.
  void without_comparing(const std::function<void()>& work);

  /// Called with each pair of results before they are compared.
  std::function<void(const Stage& stage, const Image& from_cpu, const Image& from_gpu)> observer;

 private:
  Mode mode_ = Mode::cpu;
  gpu::Device* device_ = nullptr;
  std::recursive_mutex mutex_;
  std::vector<Comparison> comparisons_;
};

/// A value that is not finite is an infinite error.
Compute::Comparison measure_error(const Stage& stage, const Image& from_cpu, const Image& from_gpu);

}  // namespace riffle
