#pragma once

#include <cstdint>
#include <filesystem>
#include <riffle/device.hpp>
#include <riffle/error.hpp>
#include <riffle/progress.hpp>
#include <riffle/recipe.hpp>
#include <string>
#include <vector>

namespace riffle {

enum class Backend { cpu, gpu };

struct BakeOptions {
  int threads = 0;       // 0 uses every core; the result is the same
  bool dry_run = false;  // only list the files
  Progress progress;     // called from any thread, one at a time
  Backend backend = Backend::cpu;
  DeviceChoice device;  // for the GPU back end
  bool draft = false;   // a coarse, quick bake to judge a recipe by
  bool force = false;   // ignore what earlier bakes left in the cache
};

struct BakedFile {
  std::string name;
  std::uintmax_t bytes = 0;  // in a dry run, the most that it can take
};

struct BakeResult {
  std::vector<BakedFile> files;
  std::string report = "{}";       // the manifest's report, as JSON
  std::vector<std::string> notes;  // what the recipe's author should know
};

/// Bakes into `folder`, which is made if absent. When this throws, an earlier bake there is as it was.
BakeResult bake(const Recipe& recipe, const std::filesystem::path& folder, const BakeOptions& options = {});

/// Audits a bake against its manifest, and returns a line for each fault.
std::vector<std::string> check(const std::filesystem::path& folder);

}  // namespace riffle
