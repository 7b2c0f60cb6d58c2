#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "command.hpp"
#include "core/fail.hpp"
#include "core/machine.hpp"
#include "progress_bar.hpp"

namespace riffle::cli {
namespace {

constexpr int most_shards = 10'000;

const char* name_of(Outcome outcome) {
  return std::array{"baked", "up to date", "assembled", "part", "planned", "failed"}[static_cast<int>(outcome)];
}

std::string size_text(std::uintmax_t bytes) { return readable_size(static_cast<double>(bytes)); }

Shard parse_shard(const std::string& text) {
  Shard shard;
  int used = 0;
  if (std::sscanf(text.c_str(), "%6d/%6d%n", &shard.index, &shard.count, &used) != 2 || used != std::ssize(text) ||
      shard.index < 1 || shard.index > shard.count || shard.count > most_shards)
    fail_input("--shard: \"{:.60}\" is not allowed; expected I/N, with 1 ≤ I ≤ N ≤ {}", text, most_shards);
  return {shard.index - 1, shard.count};
}

/// Names each failed job on stderr.
Status report_jobs(const std::vector<JobResult>& jobs) {
  Status status = success;
  for (const JobResult& job : jobs) {
    if (!job.error) continue;
    fmt::print(stderr, "riffle: error: job {} failed: {}\n", excerpt(job.name), job.error->what());
    status = std::max(status, job.error->cause() == Cause::input ? bad_input : environment_failed);
  }
  return status;
}

/// What fits on a line. The manifest has the rest, and the notes have gone to stderr.
void print_report(const Json& report) {
  for (const auto& item : report.items()) {
    const std::string text = excerpt(item.value());
    if (item.key() == "gpu_bytes") {
      if (item.value() > 0) fmt::print("  in a GPU's memory: {}\n", size_text(item.value()));
    } else if (item.key() != "notes" && item.key() != "textures" && !item.value().empty() && !text.ends_with("…")) {
      fmt::print("  {}: {}\n", item.key(), text);
    }
  }
}

class Bake final : public Command {
  void declare(Options& options) override {
    options.recipe(recipe_);
    options.text("-o,--output", "DIR", folder_, "The folder to bake into", Need::required);
    options.flag("--draft", options_.draft, "A coarse, quick bake to judge a recipe by");
    options.flag("--dry-run", options_.dry_run, "List the files and the most that they can take");
    options.flag("--force", options_.force, "Ignore the cache; it never overwrites more");
    options.text("--depfile", "FILE", depfile_, "List the inputs there, for Make and Ninja");
    options.text("--shard", "I/N", shard_, "Bake only the Ith of N shares of the jobs or the frames");
    options.flag("--assemble", options_.assemble, "Only join what shards have baked, and name any that is missing");
    options.number("--memory", "GB", memory_, "What a batch's running jobs may take together");
    options.choice("--backend", backend_, {"cpu", "gpu"}, "Where the simulation runs; cpu by default");
    options.processor(options_.threads, options_.device);
  }

  Status run() override {
    if (memory_ <= 0) fail_input("--memory: {} is not allowed; give more than 0 GB", memory_);
    const BakeResult result = [&] {
      ProgressBar bar;
      BakeOptions options = options_;
      options.backend = backend_ == "gpu" ? Backend::gpu : Backend::cpu;
      options.shard = parse_shard(shard_);
      options.memory = std::isnan(memory_) ? 0 : 1e9 * memory_;
      options.depfile = depfile_;
      options.progress = bar.callback();
      return bake(recipe_, folder_, options);
    }();
    print_notes(result.notes);
    const Status status = report_jobs(result.jobs);

    std::uintmax_t bytes = 0;
    for (const BakedFile& file : result.files) bytes += file.bytes;
    for (const JobResult& job : result.jobs) bytes += options_.dry_run ? 0 : job.bytes;
    if (json) {
      print_document(result, bytes);
    } else {
      print_text(result, bytes);
    }
    return status;
  }

  void print_document(const BakeResult& result, std::uintmax_t bytes) const {
    Json document{{"folder", folder_}, {"status", name_of(result.outcome)},    {"dry_run", options_.dry_run},
                  {"bytes", bytes},    {"report", Json::parse(result.report)}, {"files", Json::array()}};
    for (const BakedFile& file : result.files)
      document["files"].push_back({{"name", file.name}, {"bytes", file.bytes}});
    for (const JobResult& job : result.jobs) {
      Json entry{{"name", job.name}, {"status", name_of(job.outcome)}, {"files", job.files}, {"bytes", job.bytes}};
      if (job.error) entry["error"] = {{"message", job.error->what()}, {"key", job.error->key()}};
      document["jobs"].push_back(std::move(entry));
    }
    print_json(document);
  }

  void print_text(const BakeResult& result, std::uintmax_t bytes) const {
    for (const BakedFile& file : result.files) {
      if (options_.dry_run) fmt::print("{:>9}  {}\n", size_text(file.bytes), file.name);
    }
    if (result.outcome == Outcome::up_to_date) return fmt::print("{} is up to date\n", folder_);
    if (result.jobs.empty() || options_.dry_run) {
      const char* verb = options_.dry_run ? "would bake" : result.outcome == Outcome::assembled ? "assembled" : "baked";
      fmt::print("{} {} files, {}{}, into {}\n", verb, result.files.size(), options_.dry_run ? "at most " : "",
                 size_text(bytes), folder_);
    } else {
      const auto count = [&](Outcome outcome) { return std::ranges::count(result.jobs, outcome, &JobResult::outcome); };
      fmt::print("{} jobs, {}, in {}: {} baked, {} up to date, {} failed\n", result.jobs.size(), size_text(bytes),
                 folder_, count(Outcome::baked) + count(Outcome::assembled), count(Outcome::up_to_date),
                 count(Outcome::failed));
    }
    for (const JobResult& job : result.jobs) {
      if (job.error) fmt::print("  failed: {}\n", job.name);
    }
    if (result.outcome == Outcome::part) fmt::print("  that is shard {}; the bake is not whole yet\n", shard_);
    print_report(Json::parse(result.report));
    if (!options_.dry_run && std::ranges::count(result.files, "preview.png", &BakedFile::name) > 0)
      fmt::print("  to see it, open {}\n", (std::filesystem::path(folder_) / "preview.png").string());
  }

  Recipe recipe_;
  std::string folder_;
  std::string backend_;
  std::string depfile_;
  std::string shard_ = "1/1";
  double memory_ = NAN;
  BakeOptions options_;
};

const Enrol<Bake> bake_command("bake", "Bake a recipe or a preset into a folder");

}  // namespace
}  // namespace riffle::cli
