#include <fmt/ranges.h>

#include <mutex>
#include <nlohmann/json.hpp>

#include "bake/batch/batch.hpp"
#include "bake/batch/budget.hpp"
#include "bake/batch/library.hpp"
#include "bake/depfile.hpp"
#include "core/fail.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"

namespace riffle {
namespace {

namespace fs = std::filesystem;

Budget budget_of(const Batch& batch, const BakeOptions& options) {
  const double stated = options.memory > 0 ? options.memory : batch.memory;
  // The budget knows nothing of a GPU's memory.
  return {stated > 0 ? stated : 0.75 * memory_limit(), stated > 0,
          options.backend == Backend::gpu ? 1 : thread_count()};
}

WrittenRecipe recipe_of(const BatchJob& job, const WrittenRecipe& batch) {
  WrittenRecipe recipe = job.recipe();
  recipe.files.insert(recipe.files.end(), batch.files.begin(), batch.files.end());
  return recipe;
}

/// Bakes the jobs that fall to `options.shard`. A dry run lists their files too.
BakeResult bake_jobs(const Batch& batch, const WrittenRecipe& recipe, const fs::path& folder,
                     const BakeOptions& options) {
  const Shard shard = options.shard;
  const int count = divide_up(static_cast<int>(batch.jobs.size()) - shard.index, shard.count);
  BakeOptions each = options;
  each.progress = {};
  each.shard = {};
  each.depfile.clear();

  BakeResult result;
  result.jobs.resize(count);
  std::set<fs::path> inputs(recipe.files.begin(), recipe.files.end());
  std::mutex mutex;
  int done = 0;
  run_under_budget(count, budget_of(batch, options), [&](int index, const MemoryClaim& claim) {
    const BatchJob& job = batch.jobs[shard.index + index * shard.count];
    JobResult summary{job.name};
    BakeResult baked;
    try {
      const WrittenRecipe written = recipe_of(job, recipe);
      baked.inputs = written.files;
      if (fs::is_symlink(folder / job.name))
        fail_input("{} is a link, and a batch writes only inside its folder; remove it", (folder / job.name).string());
      baked = bake_job(written, folder / job.name, each, claim);
      summary.outcome = baked.outcome;
    } catch (const std::exception&) {
      summary.error = current_error();
    }
    summary.files = baked.files.size();
    for (const BakedFile& file : baked.files) summary.bytes += file.bytes;

    const std::lock_guard lock(mutex);
    result.jobs[index] = std::move(summary);
    inputs.insert(baked.inputs.begin(), baked.inputs.end());
    for (const std::string& note : baked.notes) result.notes.push_back(job.name + ": " + note);
    for (const BakedFile& file : options.dry_run ? baked.files : std::vector<BakedFile>())
      result.files.push_back({job.name + "/" + file.name, file.bytes});
    if (options.progress) options.progress("jobs", static_cast<double>(++done) / count);
  });
  std::ranges::sort(result.notes);
  std::ranges::sort(result.files, {}, &BakedFile::name);
  result.inputs.assign(inputs.begin(), inputs.end());
  return result;
}

bool are_all_current(const Batch& batch, const WrittenRecipe& recipe, const fs::path& folder,
                     const BakeOptions& options) {
  try {
    return std::ranges::all_of(batch.jobs, [&](const BatchJob& job) {
      return is_current(recipe_of(job, recipe), folder / job.name, options);
    });
  } catch (const Error&) {
    return false;  // the job's own shard reports it
  }
}

}  // namespace

BakeResult bake_batch(const WrittenRecipe& recipe, const fs::path& folder, const BakeOptions& options) {
  const Batch batch = read_batch(recipe);
  BakeResult planned;
  planned.files = plan_library(batch);
  planned.inputs = recipe.files;
  require_room(folder, planned.files, planned.inputs);
  if (!options.depfile.empty()) require_free_for_depfile(options.depfile, folder, planned);

  // Shards work side by side, and whole batches take turns.
  const bool is_shard = options.shard.count > 1;
  std::optional<FileLock> turn;
  if (!options.dry_run)
    turn.emplace(make_own_folder(folder) / "batch.lock", is_shard ? FileLock::Mode::shared : FileLock::Mode::exclusive);
  BakeResult result = bake_jobs(batch, recipe, folder, options);
  if (options.dry_run) {
    result.files.insert(result.files.end(), planned.files.begin(), planned.files.end());
    result.outcome = Outcome::planned;
    return result;
  }

  std::set<std::string> failed;
  for (const JobResult& job : result.jobs) {
    if (job.error) failed.insert(job.name);
  }
  BakeFolder destination(folder, {});
  result.outcome = Outcome::part;
  if (is_shard && (!failed.empty() || !are_all_current(batch, recipe, folder, options))) return result;
  const BakeResult index = write_library(destination, batch, failed, result.inputs, options.force);
  result.files = index.files;
  const bool has_baked =
      std::ranges::any_of(result.jobs, [](const JobResult& job) { return job.outcome != Outcome::up_to_date; });
  result.outcome = has_baked ? Outcome::baked : index.outcome;
  return result;
}

std::string validate_batch(const WrittenRecipe& recipe) {
  const Batch batch = read_batch(recipe);
  std::vector<std::optional<Error>> errors(batch.jobs.size());
  Budget budget = budget_of(batch, {});
  budget.is_strict = false;
  run_under_budget(static_cast<int>(errors.size()), budget, [&](int index, const MemoryClaim& claim) {
    try {
      const MemoryWatch watch(claim);
      load_job(batch.jobs[index].recipe());
    } catch (const std::exception&) {
      errors[index] = current_error();
    }
  });

  constexpr std::size_t most_shown = 20;
  std::vector<std::string> lines;
  Cause cause = Cause::input;
  for (std::size_t index = 0; index < errors.size(); ++index) {
    const std::optional<Error>& error = errors[index];
    if (!error) continue;
    lines.push_back(fmt::format("{}: job {}: {}", recipe.name, excerpt(batch.jobs[index].name), error->what()));
    if (error->cause() == Cause::environment) cause = Cause::environment;
  }
  if (const std::size_t count = lines.size(); count > most_shown) {
    lines.resize(most_shown);
    lines.push_back(fmt::format("and {} more jobs", count - most_shown));
  }
  if (!lines.empty()) throw Error(cause, fmt::format("{}", fmt::join(lines, "\n")), "jobs");
  return format_json(*batch.document);
}

}  // namespace riffle
