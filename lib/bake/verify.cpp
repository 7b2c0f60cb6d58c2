#include "bake/verify.hpp"

#include <nlohmann/json.hpp>

#include "bake/batch/batch.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"
#include "preview/picture.hpp"

namespace riffle {
namespace {

class Discarder final : public Sink {
 public:
  Discarder(const Plan& plan, Compute& compute, const Progress& progress)
      : plan_(plan), compute_(compute), progress_(progress) {}

  [[nodiscard]] bool wants(std::string_view output) const override { return output != "preview" && output != "volume"; }

  void write_frames(const std::vector<std::string>& outputs, const FrameSource& source) override {
    const auto output = std::ranges::find_first_of(plan_.images, outputs, {}, &ImageOutput::name);
    const int frames = output == plan_.images.end() ? 0 : output->frames();
    for (int frame = 0; frame < frames; ++frame) {
      if (frame == 0 || frame == frames * 2 / 5 || frame == frames - 1) {
        source(frame);
      } else {
        compute_.without_comparing([&] { source(frame); });
      }
      progress_(output->name, (frame + 1.0) / frames);
    }
  }

  void write_file(std::string_view /*output*/, const std::string& /*file*/, std::string_view /*bytes*/) override {}

 private:
  const Plan& plan_;
  Compute& compute_;
  const Progress& progress_;
};

/// Black is exact, blue to yellow spans four decades up to the tolerance, and red is beyond it.
void write_heat_map(const std::filesystem::path& path, const Plane& errors) {
  const preview::Picture picture = generate(errors.width(), errors.height(), [&](int x, int y) {
    if (errors(x, y) > 1) return preview::Colour{1, 0, 0};
    const float nearness = saturate(1 + std::log10(errors(x, y) + 1e-9F) / 4);
    return mix(preview::Colour{0, 0.03F, 0.5F}, preview::Colour{0.8F, 0.8F, 0}, square(nearness)) * nearness;
  });
  write_file(path, encode_png(preview::develop(picture, picture.width())));
}

void run_all_stages(const WrittenRecipe& recipe, Compute& compute, const Progress& progress) {
  const LoadedJob loaded = load_job(recipe, Outputs::all);
  Discarder sink(loaded.plan, compute, progress);
  Json details;
  Context context{sink, compute, progress, details};
  loaded.run(context);
}

}  // namespace

void run_all_stages(const Recipe& recipe, Compute& compute, const Progress& progress) {
  run_all_stages(read_recipe(recipe), compute, progress);
}

Verification verify(const std::vector<Recipe>& recipes, const VerifyOptions& options) {
  Verification verification;
  with_threads(options.threads, [&] {
    std::vector<std::pair<std::string, WrittenRecipe>> jobs;
    for (const Recipe& recipe : recipes) {
      const WrittenRecipe written = read_recipe(recipe);
      if (is_batch(written)) {
        for (const BatchJob& job : read_batch(written).jobs) jobs.emplace_back(job.name, job.recipe());
      } else {
        jobs.emplace_back(std::filesystem::path(recipe.source).stem(), written);
      }
    }
    // A bad recipe is the user's to mend, whether or not there is a device.
    if (jobs.size() == 1) load_job(jobs[0].second);
    gpu::Device device(options.device);
    verification.device = device.info();
    if (!options.heat_maps.empty()) std::filesystem::create_directories(options.heat_maps);
    for (const auto& [name, recipe] : jobs) {
      Compute compute(Compute::Mode::compare, device);
      run_all_stages(recipe, compute, options.progress ? options.progress : no_progress);
      for (const auto& [result, errors] : compute.comparisons()) {
        verification.stages.push_back(result);
        verification.stages.back().recipe = name;
        if (!options.heat_maps.empty())
          write_heat_map(options.heat_maps / (name + "." + result.name + ".error.png"), errors);
      }
    }
  });
  return verification;
}

}  // namespace riffle
