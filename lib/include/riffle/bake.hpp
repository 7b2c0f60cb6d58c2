#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <riffle/device.hpp>
#include <riffle/error.hpp>
#include <riffle/progress.hpp>
#include <riffle/recipe.hpp>
#include <string>
#include <vector>

namespace riffle {

enum class Backend { cpu, gpu };

/// One of several bakes that share out a batch's jobs, or a sequence's frames.
struct Shard {
  int index = 0;  // from 0
  int count = 1;

  [[nodiscard]] bool holds(int item) const { return item % count == index; }
};

struct BakeOptions {
  int threads = 0;       // 0 uses every core; the result is the same
  bool dry_run = false;  // only list the files
  Progress progress;     // called from any thread, one at a time
  Backend backend = Backend::cpu;
  DeviceChoice device;  // for the GPU back end
  bool draft = false;   // a coarse, quick bake to judge a recipe by
  bool force = false;   // ignore what earlier bakes left in the cache
  Shard shard = {};
  bool assemble = false;  // only join what shards have made, and fail where something is missing
  double memory = 0;      // bytes that a batch's jobs may take together; 0 leaves it to the recipe, or the machine
  std::filesystem::path depfile = {};  // where to list the inputs, for Make and Ninja
};

enum class Outcome {
  baked,
  up_to_date,
  assembled,  // from what shards had made
  part,       // a shard's share is done, and another's is not
  planned,    // in a dry run
  failed,     // only of a batch's job
};

struct BakedFile {
  std::string name;
  std::uintmax_t bytes = 0;  // in a dry run, the most that it can take
};

struct JobResult {
  std::string name;
  Outcome outcome = Outcome::failed;
  std::optional<Error> error = {};
  std::size_t files = 0;
  std::uintmax_t bytes = 0;
};

struct BakeResult {
  std::vector<BakedFile> files;
  std::string report = "{}";       // the manifest's report, as JSON
  std::vector<std::string> notes;  // what the recipe's author should know
  Outcome outcome = Outcome::baked;
  std::vector<std::filesystem::path> inputs;  // every file that was read, recipes too
  std::vector<JobResult> jobs;                // of a batch; under `shard`, those that fell to it
};

/// Bakes into `folder`, which is made if absent. When this throws, an earlier bake there is as it was. A
/// batch's job that fails is reported in the result, and not thrown.
BakeResult bake(const Recipe& recipe, const std::filesystem::path& folder, const BakeOptions& options = {});

/// Audits a bake against its manifest, and returns a line for each fault.
std::vector<std::string> check(const std::filesystem::path& folder);

}  // namespace riffle
