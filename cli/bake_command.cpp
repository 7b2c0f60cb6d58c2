#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "command.hpp"
#include "core/machine.hpp"
#include "progress_bar.hpp"

namespace riffle::cli {
namespace {

class Bake final : public Command {
  void declare(Options& options) override {
    options.recipe(recipe_);
    options.text("-o,--output", "DIR", folder_, "The folder to bake into", Need::required);
    options.flag("--draft", options_.draft, "A coarse, quick bake to judge a recipe by");
    options.flag("--dry-run", options_.dry_run, "List the files and the most that they can take");
    options.flag("--force", options_.force, "Ignore the cache; it never overwrites more");
    options.choice("--backend", backend_, {"cpu", "gpu"}, "Where the simulation runs; cpu by default");
    options.processor(options_.threads, options_.device);
  }

  Status run() override {
    const BakeResult result = [&] {
      ProgressBar bar;
      BakeOptions options = options_;
      options.backend = backend_ == "gpu" ? Backend::gpu : Backend::cpu;
      options.progress = bar.callback();
      return bake(recipe_, folder_, options);
    }();
    for (const std::string& note : result.notes) fmt::print(stderr, "riffle: note: {}\n", note);

    const bool dry_run = options_.dry_run;
    const Json report = Json::parse(result.report);
    Json files = Json::array();
    std::uintmax_t bytes = 0;
    for (const BakedFile& file : result.files) {
      files.push_back({{"name", file.name}, {"bytes", file.bytes}});
      bytes += file.bytes;
      if (dry_run && !json) fmt::print("{:>9}  {}\n", readable_size(static_cast<double>(file.bytes)), file.name);
    }
    if (json) {
      print_json({{"folder", folder_}, {"dry_run", dry_run}, {"bytes", bytes}, {"report", report}, {"files", files}});
      return success;
    }
    fmt::print("{} {} files, {}{}, into {}\n", dry_run ? "would bake" : "baked", files.size(),
               dry_run ? "at most " : "", readable_size(static_cast<double>(bytes)), folder_);
    for (const auto& item : report.items()) {
      if (item.key() != "notes" && !item.value().empty()) fmt::print("  {}: {}\n", item.key(), excerpt(item.value()));
    }
    return success;
  }

  Recipe recipe_;
  std::string folder_;
  std::string backend_;
  BakeOptions options_;
};

const Enrol<Bake> bake_command("bake", "Bake a recipe or a preset into a folder");

}  // namespace
}  // namespace riffle::cli
