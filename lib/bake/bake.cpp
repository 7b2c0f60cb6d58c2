#include "bake/bake.hpp"

#include <nlohmann/json.hpp>

#include "bake/batch/batch.hpp"
#include "bake/depfile.hpp"
#include "bake/manifest.hpp"
#include "bake/shards.hpp"
#include "bake/writer.hpp"
#include "core/fail.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"
#include "formats/sequence.hpp"
#include "gpu/compute.hpp"
#include "recipe/reader.hpp"

namespace riffle {
namespace {

namespace fs = std::filesystem;

Json start_manifest(const LoadedJob& loaded) {
  Json inputs = Json::array();
  for (const InputPath& input : loaded.job->inputs)
    inputs.push_back({{"path", input.shown}, {"hash", hash_of_file(input.file)}});
  const auto& [origin, cell_size, width, height] = loaded.plan.grid;
  return {{"format", manifest_format},
          {"kind", loaded.job->common.kind},
          {"recipe", write_settings(binding_of(*loaded.job))},
          {"inputs", inputs},
          {"grid", {{"origin", origin}, {"cell_size", cell_size}, {"width", width}, {"height", height}}},
          {"outputs", Json::object()},
          {"report", Json::object()}};
}

/// A numbered sequence of files can grow while each file that was read stays the same.
void note_sequences(const Json& recipe, Demand& demand) {
  if (!recipe.is_structured()) return;
  for (const Json& value : recipe) note_sequences(value, demand);
  if (!recipe.contains("path") || !recipe["path"].is_string()) return;
  const fs::path pattern = demand.folder / recipe["path"].get<std::string>();
  try {
    const auto frames = find_sequence(pattern);
    for (const auto& [frame, name] : frames) demand.key = hash_of(demand.key + name.string());
    if (!frames.empty()) demand.sources.push_back(pattern.parent_path() / ".");
  } catch (const Error&) {
    demand.key.clear();  // loading the job will say what is wrong
  }
}

Demand demand_of(const WrittenRecipe& recipe, const BakeOptions& options) {
  const Json parts{merge_recipe(recipe), build_hash(), options.draft, options.backend == Backend::gpu,
                   options.device.name};
  Demand demand{hash_of(parts.dump(-1, ' ', false, Json::error_handler_t::replace)), recipe.folder, recipe.files};
  note_sequences(parts[0], demand);
  return demand;
}

/// What a job takes beyond its simulation: frames on their way to their files, and the previews' pictures.
double bytes_to_write(const LoadedJob& loaded) {
  constexpr double fixed_bytes = 8e6;
  constexpr double preview_bytes = 450e6;  // the presets' take 80 to 450 MB
  constexpr double bytes_per_value = 8;    // a float, its sample, and that compressed
  double bytes = fixed_bytes + (loaded.job->common.wants("preview") ? preview_bytes : 0);
  for (const ImageOutput& output : loaded.plan.images) {
    bytes += bytes_per_value * output.width * output.height * output.layers *
             static_cast<double>(output.channels.size()) * std::min(output.frames(), thread_count() + 1);
  }
  return bytes;
}

/// Simulates, and writes a shard's files into the staging folder. Returns the manifest.
Json run_job(LoadedJob& loaded, const BakeFolder& destination, const BakeOptions& options) {
  Job& job = *loaded.job;
  Json manifest = start_manifest(loaded);
  if (options.draft) manifest["draft"] = true;
  if (!keep_share(loaded, options.shard)) return manifest;

  std::optional<gpu::Device> device;
  if (options.backend == Backend::gpu) device.emplace(options.device);
  Compute compute = device ? Compute(Compute::Mode::gpu, *device) : Compute();
  const Progress progress = options.progress ? options.progress : no_progress;
  Writer writer(loaded.plan, job.common, destination.staging(), progress);
  writer.share(options.shard, job.frames_stand_alone);
  const std::string maker = build_hash() + (device ? device->info().name : "");
  Context context{writer, compute, progress, manifest, destination.cache(maker, options.force)};
  loaded.run(context);
  writer.finish(manifest);
  if (!job.notes.empty()) manifest["report"]["notes"] = job.notes;
  return manifest;
}

BakeResult bake_afresh(const WrittenRecipe& recipe, const Demand& demand, const fs::path& folder,
                       const BakeOptions& options, const MemoryClaim& claim) {
  const auto start = std::chrono::system_clock::now();
  LoadedJob loaded = [&] {
    const MemoryWatch watch(claim);
    return load_job(recipe, Outputs::named, options.draft);
  }();
  claim(bytes_to_write(loaded));
  BakeResult planned{.files = planned_files(loaded.plan, loaded.job->common),
                     .notes = loaded.job->notes,
                     .outcome = Outcome::planned,
                     .inputs = recipe.files,
                     .jobs = {}};
  std::vector<fs::path> inputs;
  for (const InputPath& input : loaded.job->inputs) inputs.push_back(input.file);
  planned.inputs.insert(planned.inputs.end(), inputs.begin(), inputs.end());
  require_room(folder, planned.files, planned.inputs, options.shard);
  if (!options.depfile.empty()) require_free_for_depfile(options.depfile, folder, planned);
  if (options.dry_run) return planned;

  Receipt receipt(demand, inputs, start);
  BakeFolder destination(folder, options.shard);
  // Whoever held the lock may have baked the same.
  if (const auto done = options.force ? std::nullopt : find_receipt(folder, demand, {}); done)
    return done->result(demand, Outcome::up_to_date);
  const Json manifest = run_job(loaded, destination, options);
  if (options.shard.count > 1) return commit_share(destination, demand, options.shard, receipt, manifest, planned);
  return commit_whole(destination, demand, receipt, manifest).result(demand, Outcome::baked);
}

}  // namespace

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const fs::filesystem_error& error) {
    return {Cause::environment, error.path1().string() + ": " + error.code().message()};
  } catch (const std::bad_alloc&) {
    return {Cause::environment, "out of memory"};
  } catch (const std::exception& error) {
    return {Cause::environment, error.what()};
  }
}

bool is_current(const WrittenRecipe& recipe, const fs::path& folder, const BakeOptions& options) {
  const std::optional<Receipt> receipt = Receipt::read(folder, {});
  return receipt && receipt->answers(demand_of(recipe, options));
}

BakeResult bake_job(const WrittenRecipe& recipe, const fs::path& folder, const BakeOptions& options,
                    const MemoryClaim& claim) {
  const Demand demand = demand_of(recipe, options);
  if (!options.dry_run && !options.force && !folder.empty()) {
    if (const auto receipt = find_receipt(folder, demand, {})) return receipt->result(demand, Outcome::up_to_date);
    if (auto result = resume_shards(folder, demand, options)) return std::move(*result);
  }
  return bake_afresh(recipe, demand, folder, options, claim);
}

BakeResult bake(const Recipe& recipe, const fs::path& folder, const BakeOptions& options) {
  if (const auto [index, count] = options.shard; index < 0 || index >= count)
    fail_input("there is no shard {} of {}", index + 1, count);
  if (options.assemble && (options.force || options.dry_run || options.shard.count > 1))
    fail_input("--assemble joins what is there, so it does not go with --force, --dry-run or --shard");
  BakeResult result;
  try {
    const WrittenRecipe written = read_recipe(recipe);
    if (!options.depfile.empty()) require_depfile_target(folder);
    with_threads(options.threads, [&] {
      result = is_batch(written) ? bake_batch(written, folder, options)
                                 : bake_job(written, folder, options, [](double /*bytes*/) {});
    });
    if (!options.depfile.empty() && !options.dry_run) write_depfile(options.depfile, folder, result);
  } catch (const fs::filesystem_error& /*error*/) {
    throw current_error();
  }
  return result;
}

}  // namespace riffle
