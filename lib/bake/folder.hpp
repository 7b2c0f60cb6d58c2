#pragma once

#include <filesystem>
#include <riffle/bake.hpp>
#include <set>
#include <string>
#include <vector>

#include "bake/stage_cache.hpp"
#include "recipe/json.hpp"

namespace riffle {

using Paths = std::vector<std::filesystem::path>;

/// Refuses a bake whose `files` would not fit the disk, or would replace an input or anything that Riffle did not
/// write into `folder`. It changes nothing.
void require_room(const std::filesystem::path& folder, const std::vector<BakedFile>& files, const Paths& inputs,
                  Shard shard = {});

/// Whether `file` exists and is one of `others`, under any name.
bool is_among(const std::filesystem::path& file, const Paths& others);

/// Makes `.riffle` in `folder`, and returns it.
std::filesystem::path make_own_folder(const std::filesystem::path& folder);

/// A lock between processes, which the system frees if its holder dies.
class FileLock {
 public:
  enum class Mode { exclusive, shared, exclusive_if_free };

  explicit FileLock(const std::filesystem::path& file, Mode mode = Mode::exclusive);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  [[nodiscard]] bool is_held() const { return is_held_; }

 private:
  int descriptor_;
  bool is_held_;
};

/// A bake folder that is being written. New files gather in a staging folder, and replace the earlier bake only on
/// `commit`. A file whose bytes are the same is left alone.
class BakeFolder {
 public:
  /// Waits for any other bake into `folder` to end. Shards work side by side, and wait for one another only to commit.
  BakeFolder(std::filesystem::path folder, Shard shard);
  BakeFolder(const BakeFolder&) = delete;
  BakeFolder& operator=(const BakeFolder&) = delete;
  ~BakeFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }
  [[nodiscard]] const std::filesystem::path& staging() const { return staging_; }
  [[nodiscard]] StageCache cache(const std::string& maker, bool is_stale) const;

  /// Moves the manifest's staged files into place and removes the earlier bake's others, inputs excepted.
  void commit(const Json& manifest, const Paths& inputs);
  /// Moves `files` into place, and leaves the folder incomplete, with the names in `claimed` as Riffle's.
  void commit_share(const std::vector<std::string>& files, const std::vector<std::string>& claimed,
                    const Paths& inputs);

 private:
  /// Those of `files` that are staged and differ from what is in place.
  [[nodiscard]] std::vector<std::string> changed(std::vector<std::string> files) const;
  void mark_incomplete(const std::set<std::string>& files) const;

  std::filesystem::path folder_;
  std::filesystem::path staging_;
  std::optional<FileLock> shard_lock_;
  std::optional<FileLock> folder_lock_;
};

/// Removes what Riffle wrote into a bake's folder, inputs excepted, and the folder if that empties it.
void remove_bake(const std::filesystem::path& folder, const Paths& inputs);

}  // namespace riffle
