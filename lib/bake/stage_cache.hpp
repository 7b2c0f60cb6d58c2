#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace riffle {

/// Keeps the last result of each costly stage of a job, for the next bake into the same folder.
class StageCache {
 public:
  /// Keeps nothing.
  StageCache() = default;
  /// `maker` stands for the build and the back end, and only its own results are given back. With `is_stale`, none
  /// is, but new ones are kept. Entries are written in `scratch`, which no other process uses, and then moved.
  StageCache(std::filesystem::path folder, std::filesystem::path scratch, std::string maker, bool is_stale);

  /// `stage` is a plain word, and `key` any text that stands for all that the result depends on. A damaged entry
  /// counts as absent.
  [[nodiscard]] std::optional<std::string> fetch(std::string_view stage, std::string_view key) const;
  /// A result that cannot be written is not kept, and that is no error.
  void store(std::string_view stage, std::string_view key, std::string_view bytes) const;
  /// False where `store` would discard what it is given.
  [[nodiscard]] bool is_on() const { return !folder_.empty(); }

 private:
  [[nodiscard]] std::string seal(std::string_view key, std::string_view bytes) const;

  std::filesystem::path folder_;
  std::filesystem::path scratch_;
  std::string maker_;
  bool is_stale_ = true;
};

}  // namespace riffle
