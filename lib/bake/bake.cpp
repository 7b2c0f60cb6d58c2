#include <nlohmann/json.hpp>
#include <riffle/bake.hpp>

#include "bake/folder.hpp"
#include "bake/load.hpp"
#include "bake/manifest.hpp"
#include "bake/writer.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"
#include "gpu/compute.hpp"
#include "recipe/reader.hpp"

namespace riffle {
namespace {

Json start_manifest(const LoadedJob& loaded) {
  Json inputs = Json::array();
  for (const InputPath& input : loaded.job->inputs)
    inputs.push_back({{"path", input.shown}, {"hash", hash_of(read_file(input.file))}});
  const auto& [origin, cell_size, width, height] = loaded.plan.grid;
  return {{"format", manifest_format},
          {"kind", loaded.job->common.kind},
          {"recipe", write_settings(binding_of(*loaded.job))},
          {"inputs", inputs},
          {"grid", {{"origin", origin}, {"cell_size", cell_size}, {"width", width}, {"height", height}}},
          {"outputs", Json::object()},
          {"report", Json::object()}};
}

BakeResult bake_here(const Recipe& recipe, const std::filesystem::path& folder, const BakeOptions& options) {
  const LoadedJob loaded = load_job(recipe, Outputs::named, options.draft);
  Job& job = *loaded.job;
  std::vector<std::filesystem::path> inputs;
  if (loaded.file) inputs.push_back(*loaded.file);
  for (const InputPath& input : job.inputs) inputs.push_back(input.file);

  BakeResult result;
  result.files = planned_files(loaded.plan, job.common);
  require_room(folder, result.files, inputs);
  if (!options.dry_run) {
    std::optional<gpu::Device> device;
    if (options.backend == Backend::gpu) device.emplace(options.device);
    Compute compute = device ? Compute(Compute::Mode::gpu, *device) : Compute();
    Json manifest = start_manifest(loaded);
    if (options.draft) manifest["draft"] = true;
    BakeFolder destination(folder);
    const Progress progress = options.progress ? options.progress : no_progress;
    Writer writer(loaded.plan, job.common, destination.staging(), progress);
    const std::string maker = build_hash() + (device ? device->info().name : "");
    Context context{writer, compute, progress, manifest, {folder / ".riffle", maker, options.force}};
    loaded.run(context);
    writer.finish(manifest);
    if (!job.notes.empty()) manifest["report"]["notes"] = job.notes;
    destination.commit(manifest, inputs);

    result.files.clear();
    for (const std::string& name : files_of(manifest))
      result.files.push_back({name, std::filesystem::file_size(folder / name)});
    result.report = format_json(manifest["report"]);
  }
  result.notes = job.notes;
  return result;
}

}  // namespace

BakeResult bake(const Recipe& recipe, const std::filesystem::path& folder, const BakeOptions& options) {
  BakeResult result;
  try {
    with_threads(options.threads, [&] { result = bake_here(recipe, folder, options); });
  } catch (const std::filesystem::filesystem_error& error) {
    throw Error(Cause::environment, error.path1().string() + ": " + error.code().message());
  }
  return result;
}

}  // namespace riffle
