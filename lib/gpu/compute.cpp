#include "gpu/compute.hpp"

#include <utility>

#include "core/filters.hpp"

namespace riffle {

Image Compute::run(const Stage& stage, const std::function<Image()>& on_cpu,
                   const std::function<Image(gpu::Device&)>& on_gpu) {
  if (mode_ == Mode::cpu) return on_cpu();
  const std::lock_guard lock(mutex_);
  if (mode_ == Mode::gpu) return on_gpu(*device_);
  Image result = on_cpu();
  compare(stage, result, on_gpu(*device_));
  return result;
}

void Compute::compare(const Stage& stage, const Image& from_cpu, const Image& from_gpu) {
  const std::lock_guard lock(mutex_);
  if (observer) observer(stage, from_cpu, from_gpu);
  Comparison comparison = measure_error(stage, from_cpu, from_gpu);
  const auto earlier =
      std::ranges::find(comparisons_, stage.name, [](const Comparison& one) { return one.result.name; });
  if (earlier == comparisons_.end()) {
    comparisons_.push_back(std::move(comparison));
  } else if (comparison.result.max_error >= earlier->result.max_error) {
    *earlier = std::move(comparison);
  }
}

void Compute::without_comparing(const std::function<void()>& work) {
  const Mode mode = std::exchange(mode_, mode_ == Mode::compare ? Mode::cpu : mode_);
  work();
  mode_ = mode;
}

Compute::Comparison measure_error(const Stage& stage, const Image& from_cpu, const Image& from_gpu) {
  const int width = from_cpu[0].width();
  const int height = from_cpu[0].height();
  StageResult result{{},
                     std::string(stage.name),
                     0,
                     0,
                     stage.tolerance,
                     std::string(stage.reason),
                     stage.least_peak,
                     std::string(stage.unit)};
  Plane errors(width, height);
  if (from_gpu.size() != from_cpu.size() || from_gpu[0].width() != width || from_gpu[0].height() != height) {
    result.max_error = result.rms_error = INFINITY;
    return {result, std::move(errors)};
  }
  for (const Plane& plane : from_cpu) result.peak = std::max<double>(result.peak, range_of(plane).magnitude());
  double squares = 0;
  for (int channel = 0; channel < static_cast<int>(from_cpu.size()); ++channel) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        double error = std::abs(from_gpu[channel](x, y) - from_cpu[channel](x, y)) / result.peak;
        if (std::isnan(error)) error = INFINITY;
        squares += square(error);
        errors(x, y) = std::max(errors(x, y), static_cast<float>(error / stage.tolerance));
        if (error <= result.max_error) continue;
        std::tie(result.max_error, result.worst_x, result.worst_y, result.worst_channel) =
            std::tuple(error, x, height - 1 - y, channel);
      }
    }
  }
  result.rms_error = std::sqrt(squares / width / height / static_cast<double>(from_cpu.size()));
  return {result, std::move(errors)};
}

}  // namespace riffle
