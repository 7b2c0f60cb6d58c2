// The manifest is the only record of which files are Riffle's, so `.riffle` can be deleted at any time. While files
// are swapped, a stand-in manifest lists both bakes' files and says that the folder is incomplete.
#include "bake/folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "bake/engines/kit_text.hpp"
#include "bake/manifest.hpp"
#include "core/fail.hpp"
#include "core/machine.hpp"
#include "formats/file.hpp"

namespace riffle {
namespace {

namespace fs = std::filesystem;

std::set<std::string> owned_files(const fs::path& folder) {
  if (!fs::exists(fs::symlink_status(folder / manifest_name))) return {};
  try {
    const std::vector<std::string> files = files_of(read_manifest(folder));
    return {files.begin(), files.end()};
  } catch (const Error& error) {
    throw Error(
        error.cause(),
        fmt::format("{}. Riffle will not replace it; bake into another folder, or empty this one", error.what()));
  }
}

bool is_input(const fs::path& file, const std::vector<fs::path>& inputs) {
  std::error_code absent;
  return std::ranges::any_of(inputs, [&](const fs::path& input) { return fs::equivalent(file, input, absent); });
}

void require_replaceable(const fs::path& file, const std::set<std::string>& owned,
                         const std::vector<fs::path>& inputs) {
  const fs::file_status status = fs::symlink_status(file);
  if (!fs::exists(status)) return;
  if (is_input(file, inputs))
    fail_input("{} is an input of this bake, and an output would replace it; bake into another folder", file.string());
  if (!fs::is_regular_file(status) || !owned.contains(file.filename().string())) {
    fail_input("{} was not written by Riffle, and an output would replace it; move it, or bake into another folder",
               file.string());
  }
}

}  // namespace

void require_room(const fs::path& folder, const std::vector<BakedFile>& files, const std::vector<fs::path>& inputs) {
  if (folder.empty()) fail_input("the output folder's name is empty");
  fs::path existing = fs::absolute(folder);
  while (!fs::exists(existing)) existing = existing.parent_path();
  if (!fs::is_directory(existing)) fail_input("{} is a file, and a bake needs a folder", existing.string());

  const std::set<std::string> owned = owned_files(folder);
  double bytes = 0;
  for (const BakedFile& file : files) {
    require_replaceable(folder / file.name, owned, inputs);
    bytes += static_cast<double>(file.bytes);
  }
  if (const auto available = static_cast<double>(fs::space(existing).available); bytes > available) {
    fail_environment(
        "this bake may take {}, and the disk at {} has {} free; lower the resolution or the frames, or free some space",
        readable_size(bytes), folder.string(), readable_size(available));
  }
}

BakeFolder::BakeFolder(fs::path folder) : folder_(std::move(folder)), staging_(folder_ / ".riffle" / "staging") {
  const fs::path own = staging_.parent_path();
  if (fs::is_symlink(own))
    fail_input("{} is a link, and Riffle keeps a folder of its own there; remove it", own.string());
  fs::create_directories(own);
  lock_ = open((own / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
  if (lock_ < 0 || flock(lock_, LOCK_EX) != 0)
    fail_environment("{}: cannot be locked: {}", folder_.string(), std::strerror(errno));
  try {
    fs::remove_all(staging_);
    fs::create_directory(staging_);
  } catch (...) {
    close(lock_);
    throw;
  }
}

BakeFolder::~BakeFolder() {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
  close(lock_);
}

void BakeFolder::commit(const Json& manifest, const std::vector<fs::path>& inputs) {
  const std::set<std::string> earlier = owned_files(folder_);
  const std::vector<std::string> files = files_of(manifest);
  for (const std::string& file : files) require_replaceable(folder_ / file, earlier, inputs);
  std::set<std::string> stale = earlier;
  for (const std::string& file : files) stale.erase(file);
  std::erase_if(stale, [&](const std::string& file) {
    return !fs::is_regular_file(fs::symlink_status(folder_ / file)) || is_input(folder_ / file, inputs);
  });

  // All that takes disk space is written before anything is replaced.
  std::vector<std::string> both = files;
  both.insert(both.end(), stale.begin(), stale.end());
  write_file(staging_ / ".incomplete", format_json(incomplete_manifest(both)));
  write_file(staging_ / ".complete", format_json(manifest));
  // Import files go first, so that an open editor never sees an image without them.
  for (const std::string& file : stage_import_files(manifest, folder_, staging_))
    fs::rename(staging_ / file, folder_ / file);

  fs::rename(staging_ / ".incomplete", folder_ / manifest_name);
  for (const std::string& file : files) fs::rename(staging_ / file, folder_ / file);
  for (const std::string& file : stale) fs::remove(folder_ / file);
  fs::rename(staging_ / ".complete", folder_ / manifest_name);
}

}  // namespace riffle
