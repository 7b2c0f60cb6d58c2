#pragma once

#include <filesystem>
#include <riffle/bake.hpp>
#include <set>
#include <string>
#include <vector>

#include "recipe/json.hpp"

namespace riffle {

/// Refuses a bake whose `files` would not fit the disk, or would replace an input or anything that Riffle did not
/// write into `folder`. It changes nothing.
void require_room(const std::filesystem::path& folder, const std::vector<BakedFile>& files,
                  const std::vector<std::filesystem::path>& inputs);

/// A locked bake folder. New files gather in a staging folder, and replace the earlier bake only on `commit`.
class BakeFolder {
 public:
  /// Waits for any other bake into `folder` to end.
  explicit BakeFolder(std::filesystem::path folder);
  BakeFolder(const BakeFolder&) = delete;
  BakeFolder& operator=(const BakeFolder&) = delete;
  ~BakeFolder();

  [[nodiscard]] const std::filesystem::path& staging() const { return staging_; }

  /// Moves the manifest's files into place and removes the earlier bake's others, inputs excepted.
  void commit(const Json& manifest, const std::vector<std::filesystem::path>& inputs);

 private:
  std::filesystem::path folder_;
  std::filesystem::path staging_;
  int lock_ = -1;
};

}  // namespace riffle
