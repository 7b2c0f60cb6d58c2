#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <riffle/bake.hpp>

#include "bake/load.hpp"
#include "bench.hpp"
#include "core/fail.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"
#include "gpu/compute.hpp"

namespace riffle::bench {
namespace {

namespace fs = std::filesystem;

/// Asks for every frame, and keeps none.
class Discard final : public Sink {
 public:
  explicit Discard(const LoadedJob& loaded) : loaded_(loaded) {}

  [[nodiscard]] bool wants(std::string_view output) const override { return loaded_.job->common.wants(output); }
  void write_file(std::string_view /*output*/, const std::string& /*file*/, std::string_view /*bytes*/) override {}
  void write_frames(const std::vector<std::string>& outputs, const FrameSource& source) override {
    const auto planned = std::ranges::find_first_of(loaded_.plan.images, outputs, {}, &ImageOutput::name);
    for (int frame = 0; planned != loaded_.plan.images.end() && frame < planned->frames(); ++frame) source(frame);
  }

 private:
  const LoadedJob& loaded_;
};

/// From the prepared inputs to the last frame in memory.
double simulate(const Session& session, const Recipe& recipe) {
  const LoadedJob loaded = load_job(recipe);
  Discard sink(loaded);
  Json details;
  Context context{sink, session.compute, no_progress, details};
  return seconds_of([&] { loaded.run(context); });
}

bool is_image(const BakedFile& file) { return has_extension(file.name, {".exr", ".png"}); }

/// The floor has each image ready in its file's samples, and only compresses and writes it.
double encode_again(const fs::path& from, std::vector<BakedFile> files, const fs::path& to) {
  std::erase_if(files, std::not_fn(is_image));
  create_directories(to);
  double seconds = 0;
  constexpr std::size_t batch = 48;
  for (std::size_t first = 0; first < files.size(); first += batch) {
    std::vector<Texture> images(std::min(batch, files.size() - first));
    const auto count = static_cast<int>(images.size());
    parallel_for(count, [&](int at) { images[at] = read_image(from / files[first + at].name); });
    seconds +=
        seconds_of([&] { parallel_for(count, [&](int at) { write_image(to / files[first + at].name, images[at]); }); });
  }
  remove_all(to);
  return seconds;
}

/// Runs this program, and returns its peak memory in bytes.
double run_program(std::vector<std::string> words) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t silence;
  posix_spawn_file_actions_init(&silence);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&silence, stream, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  int status = posix_spawn(&child, "/proc/self/exe", &silence, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&silence);
  rusage usage{};
  if (status != 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
    fail_environment("the bake of {} failed", words[2]);
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

/// No preset has these seeds or sizes.
const Enrol bakes("bakes", Scope::whole, [](const Session& session) {
  const auto both_sizes = [&](const char* preset, const char* outputs, const char* key, std::array<double, 2> sizes) {
    for (const double size : sizes) {
      time_bake(session, fmt::format("{}, {} {}", preset, key, size),
                {preset, {"seed=41", fmt::format("outputs={}", outputs), fmt::format("{}={}", key, size)}});
    }
  };
  both_sizes("fork", R"(["flow", "height", "depth", "displacement", "normal"])", "map_cell_size", {0.2, 0.08});
  both_sizes("storm", R"(["displacement", "normal", "foam"])", "resolution", {128, 512});
  both_sizes("ripples-downpour", R"(["spots", "normal"])", "resolution", {200, 700});
  both_sizes("rings-drizzle", R"(["spots", "normal", "height"])", "resolution", {200, 700});
  both_sizes("puddles-downpour", R"(["flood", "wetness"])", "resolution", {400, 1400});
  both_sizes("windscreen", R"(["normal", "thickness", "mask", "trail", "refraction"])", "resolution", {400, 1000});
  for (const char* preset : {"splashes-downpour", "streaks-downpour", "rainfall-downpour"}) {
    Json outputs = Json::parse(validate({preset, {}}))["outputs"];
    outputs.erase(std::find(outputs.begin(), outputs.end(), "preview"));
    both_sizes(preset, outputs.dump().c_str(), "resolution", {96, 320});
  }
});

}  // namespace

void time_bake(const Session& session, const std::string& name, const Recipe& recipe) {
  Scratch scratch;
  const auto best_of = [](const std::function<double()>& timed) {
    double best = timed();
    for (double total = best; total < 2; total += best) best = std::min(best, timed());
    return best;
  };
  const auto into_fresh = [&](const std::function<void(const fs::path&)>& work) {
    return best_of([&] {
      const fs::path folder = scratch.fresh();
      const double seconds = seconds_of([&] { work(folder); });
      remove_all(folder);
      return seconds;
    });
  };
  BakeOptions options;
  options.threads = thread_count();
  options.backend = session.compute.mode() == Compute::Mode::gpu ? Backend::gpu : Backend::cpu;

  // A child's peak starts from its parent's, so the program goes first.
  double peak = 0;
  const double program = into_fresh([&](const fs::path& folder) {
    std::vector<std::string> words{"riffle",
                                   "bake",
                                   recipe.source,
                                   "-o",
                                   folder,
                                   "--threads",
                                   std::to_string(options.threads),
                                   "--backend",
                                   options.backend == Backend::gpu ? "gpu" : "cpu"};
    for (const std::string& change : recipe.overrides) words.insert(words.end(), {"--set", change});
    peak = run_program(words);
  });
  session.record({name + ": simulation", best_of([&] { return simulate(session, recipe); })});
  const double library = into_fresh([&](const fs::path& folder) { bake(recipe, folder, options); });

  const fs::path kept = scratch.fresh();
  const std::vector<BakedFile> files = bake(recipe, kept, options).files;
  double bytes = 0;
  double image_bytes = 0;
  for (const BakedFile& file : files) {
    bytes += static_cast<double>(file.bytes);
    image_bytes += is_image(file) ? static_cast<double>(file.bytes) : 0;
  }
  const double own_peak = peak_memory();
  const double floor = best_of([&] { return encode_again(kept, files, scratch.fresh()); });
  // A bake that is mostly tables or meshes has no such floor.
  const char* baseline = 2 * image_bytes > bytes ? "encoding and writing" : "";
  session.record({name + ": library", library, readable_size(bytes), baseline, floor, own_peak});
  session.record({name + ": program", program, readable_size(bytes), baseline, floor, peak});
}

}  // namespace riffle::bench
