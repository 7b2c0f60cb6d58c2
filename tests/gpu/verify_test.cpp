#include "bake/verify.hpp"

#include <set>

#include "core/parallel.hpp"
#include "support/workspace.hpp"

namespace riffle::test {
namespace {

/// `change(plane, x, y)` for every texel.
template <class Change>
Image spoiled(const Image& image, const Change& change) {
  Image result;
  for (const Plane& plane : image)
    result.push_back(generate(plane.width(), plane.height(), [&](int x, int y) { return change(plane, x, y); }));
  return result;
}

}  // namespace

TEST_CASE(
    "verify --all: every stage passes under validation, and fails with a flipped sign, a half-texel shift or 1% more") {
  gpu::Device device({"", true});
  std::set<std::string> stages;
  std::set<std::pair<std::string, std::string>> caught;
  for (const Preset& preset : presets()) {
    if (preset.kind == "batch") continue;
    Compute compute(Compute::Mode::compare, device);
    compute.observer = [&](const Stage& stage, const Image& from_cpu, const Image& from_gpu) {
      const auto attempt = [&](const char* fault, const auto& change) {
        const std::pair<std::string, std::string> key(stage.name, fault);
        if (!caught.contains(key) && !measure_error(stage, from_cpu, spoiled(from_gpu, change)).result.passed())
          caught.insert(key);
      };
      attempt("sign", [](const Plane& plane, int x, int y) { return -plane(x, y); });
      attempt("gain", [](const Plane& plane, int x, int y) { return 1.01F * plane(x, y); });
      attempt("shift", [](const Plane& plane, int x, int y) { return (plane(x, y) + plane.clamped(x + 1, y)) / 2; });
      // A total has no texels to shift.
      if (from_cpu[0].width() == 1) caught.emplace(stage.name, "shift");
    };
    run_all_stages({preset.name, {}}, compute, no_progress);
    CHECK_MESSAGE(!compute.comparisons().empty(), preset.name);
    for (const Compute::Comparison& comparison : compute.comparisons()) {
      const StageResult& result = comparison.result;
      CHECK_MESSAGE(result.max_error <= result.tolerance, preset.name, " ", result.name);
      stages.insert(result.name);
    }
  }
  for (const std::string& stage : stages) {
    for (const std::string fault : {"sign", "gain", "shift"})
      CHECK_MESSAGE(caught.contains({stage, fault}), stage, " missed ", fault);
  }
}

TEST_CASE("a value that is not finite fails a stage, and the worst texel is counted from the top") {
  const Image clean = make_image(4, 3, 2);
  Image broken = make_image(4, 3, 2);
  broken[1](2, 0) = NAN;
  const StageResult result = measure_error({"stage", "m", 1e-3, ""}, clean, broken).result;
  CHECK_FALSE(result.passed());
  CHECK(std::tuple(result.worst_x, result.worst_y, result.worst_channel) == std::tuple(2, 2, 1));
}

}  // namespace riffle::test
