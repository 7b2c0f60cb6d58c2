// The manifest records which files are Riffle's, so `.riffle` can be deleted at any time. While files are swapped, a
// stand-in manifest lists both bakes' files and says that the folder is incomplete.
#include "bake/folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>

#include "bake/engines/kit_text.hpp"
#include "bake/manifest.hpp"
#include "bake/receipt.hpp"
#include "core/fail.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"

namespace riffle {
namespace {

namespace fs = std::filesystem;

/// Where the manifest has been deleted or cut short, as build systems do, the receipts know the files by content.
std::set<std::string> vouched_files(const fs::path& folder) {
  std::set<std::string> files;
  for (const Shard shard : Receipt::list(folder)) {
    if (const std::optional<Receipt> receipt = Receipt::read(folder, shard)) {
      for (const std::string& file : receipt->intact_files(folder)) files.insert(file);
    }
  }
  files.erase(manifest_name);
  return files;
}

std::set<std::string> owned_files(const fs::path& folder) {
  const fs::file_status status = fs::symlink_status(folder / manifest_name);
  if (!fs::exists(status)) return vouched_files(folder);
  try {
    const std::vector<std::string> files = files_of(read_manifest(folder));
    return {files.begin(), files.end()};
  } catch (const Error& error) {
    // Whole JSON is some other program's manifest.
    if (fs::is_regular_file(status) && Receipt::read(folder, {}) &&
        !Json::accept(read_file(folder / manifest_name), true))
      return vouched_files(folder);
    throw Error(
        error.cause(),
        fmt::format("{}. Riffle will not replace it; bake into another folder, or empty this one", error.what()));
  }
}

void require_replaceable(const fs::path& file, const std::set<std::string>& owned, const Paths& inputs) {
  const fs::file_status status = fs::symlink_status(file);
  if (!fs::exists(status)) return;
  if (is_among(file, inputs))
    fail_input("{} is an input of this bake, and an output would replace it; bake into another folder", file.string());
  if (!fs::is_regular_file(status) || !owned.contains(file.filename().string())) {
    fail_input("{} was not written by Riffle, and an output would replace it; move it, or bake into another folder",
               file.string());
  }
}

bool is_removable(const fs::path& file, const Paths& inputs) {
  return fs::is_regular_file(fs::symlink_status(file)) && !is_among(file, inputs);
}

bool have_same_bytes(const fs::path& staged, const fs::path& placed) {
  std::error_code absent;
  return fs::file_size(staged) == fs::file_size(placed, absent) && hash_of_file(staged) == hash_of_file(placed);
}

/// Removes the staging folders of shards that were killed.
void sweep_staging(const fs::path& own) {
  for (const fs::path& entry : Paths(fs::directory_iterator(own), {})) {
    if (!entry.filename().string().starts_with("staging-") || entry.has_extension()) continue;
    if (const FileLock lock(entry.string() + ".lock", FileLock::Mode::exclusive_if_free); lock.is_held())
      fs::remove_all(entry);
  }
}

}  // namespace

bool is_among(const fs::path& file, const Paths& others) {
  std::error_code absent;
  return std::ranges::any_of(others, [&](const fs::path& other) { return fs::equivalent(file, other, absent); });
}

void require_room(const fs::path& folder, const std::vector<BakedFile>& files, const Paths& inputs, Shard shard) {
  if (folder.empty()) fail_input("the output folder's name is empty");
  fs::path existing = fs::absolute(folder);
  while (!fs::exists(existing)) existing = existing.parent_path();
  if (!fs::is_directory(existing)) fail_input("{} is a file, and a bake needs a folder", existing.string());

  const auto require_ours = [&] {
    const std::set<std::string> owned = owned_files(folder);
    for (const BakedFile& file : files) require_replaceable(folder / file.name, owned, inputs);
  };
  try {
    require_ours();
  } catch (const Error&) {
    // What was seen may have been another bake's commit, half done.
    if (!fs::exists(folder / ".riffle" / "lock")) throw;
    const FileLock lock(folder / ".riffle" / "lock");
    require_ours();
  }

  double bytes = 0;
  for (const BakedFile& file : files) bytes += static_cast<double>(file.bytes) / shard.count;
  if (const auto available = static_cast<double>(fs::space(existing).available); bytes > available) {
    fail_environment(
        "this bake may take {}, and the disk at {} has {} free; lower the resolution or the frames, or free some space",
        readable_size(bytes), folder.string(), readable_size(available));
  }
}

fs::path make_own_folder(const fs::path& folder) {
  fs::path own = folder / ".riffle";
  if (fs::is_symlink(own))
    fail_input("{} is a link, and Riffle keeps a folder of its own there; remove it", own.string());
  fs::create_directories(own);
  return own;
}

FileLock::FileLock(const fs::path& file, Mode mode)
    : descriptor_(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666)),
      is_held_(descriptor_ >= 0 &&
               flock(descriptor_, std::array{LOCK_EX, LOCK_SH, LOCK_EX | LOCK_NB}[static_cast<int>(mode)]) == 0) {
  if (is_held_ || mode == Mode::exclusive_if_free) return;
  const int cause = errno;
  close(descriptor_);
  fail_environment("{}: cannot be locked: {}", file.string(), std::strerror(cause));
}

FileLock::~FileLock() { close(descriptor_); }

BakeFolder::BakeFolder(fs::path folder, Shard shard)
    : folder_(std::move(folder)), staging_(make_own_folder(folder_) / "staging") {
  const fs::path own = staging_.parent_path();
  if (shard.count > 1) {
    staging_ += fmt::format("-{}-of-{}", shard.index + 1, shard.count);
    shard_lock_.emplace(staging_.string() + ".lock");
  } else {
    folder_lock_.emplace(own / "lock");
    sweep_staging(own);
  }
  fs::remove_all(staging_);
  fs::create_directory(staging_);
}

BakeFolder::~BakeFolder() {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
}

StageCache BakeFolder::cache(const std::string& maker, bool is_stale) const {
  return {staging_.parent_path(), staging_, maker, is_stale};
}

std::vector<std::string> BakeFolder::changed(std::vector<std::string> files) const {
  parallel_for(static_cast<int>(files.size()), [&](int index) {
    std::string& file = files[index];
    if (!fs::exists(staging_ / file) || have_same_bytes(staging_ / file, folder_ / file)) file.clear();
  });
  std::erase(files, "");
  return files;
}

void BakeFolder::mark_incomplete(const std::set<std::string>& files) const {
  write_file(staging_ / ".incomplete", format_json(incomplete_manifest({files.begin(), files.end()})));
  fs::rename(staging_ / ".incomplete", folder_ / manifest_name);
}

void BakeFolder::commit(const Json& manifest, const Paths& inputs) {
  const std::set<std::string> earlier = owned_files(folder_);
  const std::vector<std::string> files = files_of(manifest);
  const std::vector<std::string> moved = changed(files);
  for (const std::string& file : moved) require_replaceable(folder_ / file, earlier, inputs);
  std::set<std::string> stale = earlier;
  for (const std::string& file : files) stale.erase(file);
  std::erase_if(stale, [&](const std::string& file) { return !is_removable(folder_ / file, inputs); });

  // All that takes disk space is written before anything is replaced.
  write_file(staging_ / ".complete", format_json(manifest));
  // Import files go first, so that an open editor never sees an image without them.
  for (const std::string& file : stage_import_files(manifest, folder_, staging_))
    fs::rename(staging_ / file, folder_ / file);

  // Under the same manifest, only damaged files are replaced.
  const bool is_new = !have_same_bytes(staging_ / ".complete", folder_ / manifest_name);
  if (is_new) {
    std::set<std::string> both = stale;
    both.insert(files.begin(), files.end());
    mark_incomplete(both);
  }
  for (const std::string& file : moved) fs::rename(staging_ / file, folder_ / file);
  for (const std::string& file : stale) fs::remove(folder_ / file);
  if (is_new) fs::rename(staging_ / ".complete", folder_ / manifest_name);
}

void BakeFolder::commit_share(const std::vector<std::string>& files, const std::vector<std::string>& claimed,
                              const Paths& inputs) {
  folder_lock_.emplace(staging_.parent_path() / "lock");
  std::set<std::string> owned = owned_files(folder_);
  for (const std::string& file : claimed) require_replaceable(folder_ / file, owned, inputs);
  owned.insert(claimed.begin(), claimed.end());
  const std::vector<std::string> moved = changed(files);
  mark_incomplete(owned);
  for (const std::string& file : moved) fs::rename(staging_ / file, folder_ / file);
}

void remove_bake(const fs::path& folder, const Paths& inputs) {
  if (!fs::is_directory(fs::symlink_status(folder))) return;
  try {
    for (const std::string& file : owned_files(folder)) {
      if (is_removable(folder / file, inputs)) fs::remove(folder / file);
    }
  } catch (const Error&) {
    return;  // the folder has become somebody else's
  }
  fs::remove(folder / manifest_name);
  fs::remove_all(folder / ".riffle");
  if (fs::is_empty(folder)) fs::remove(folder);
}

}  // namespace riffle
