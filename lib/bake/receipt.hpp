#pragma once

#include <chrono>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <riffle/bake.hpp>

#include "recipe/json.hpp"

namespace riffle {

/// What a bake is asked for.
struct Demand {
  std::string key;                             // a hash of the build, the options and the merged recipe
  std::filesystem::path folder;                // where the inputs' paths start
  std::vector<std::filesystem::path> sources;  // the recipe's files, and the folders of its sequences
};

/// What a bake, or one shard of it, was asked for, read and wrote. It is kept in `.riffle`, and judges files by their
/// content.
class Receipt {
 public:
  /// An input that has changed `since` the job began to read it will never match.
  Receipt(const Demand& demand, const std::vector<std::filesystem::path>& inputs,
          std::chrono::system_clock::time_point since);

  /// A damaged receipt counts as absent.
  static std::optional<Receipt> read(const std::filesystem::path& folder, Shard shard);
  /// Whose receipts `folder` holds.
  static std::vector<Shard> list(const std::filesystem::path& folder);
  /// Notes the content of `files`, and saves the receipt through `scratch`. One that cannot be saved is no error.
  void save(const std::filesystem::path& folder, const std::filesystem::path& scratch, Shard shard,
            const std::vector<std::string>& files, Json details);

  /// Whether it is for this demand, and the inputs are as they were.
  [[nodiscard]] bool answers(const Demand& demand) const;
  /// The demand's sources too.
  [[nodiscard]] std::vector<std::filesystem::path> inputs(const Demand& demand) const;
  [[nodiscard]] std::vector<std::string> files() const;
  /// Those of its files that are as they were written.
  [[nodiscard]] std::vector<std::string> intact_files(const std::filesystem::path& folder) const;
  [[nodiscard]] bool is_intact(const std::filesystem::path& folder) const;
  /// What `save` was given. Its `report` goes into the result, and the files `beside` must exist.
  [[nodiscard]] const Json& details() const { return json_.at("details"); }
  [[nodiscard]] BakeResult result(const Demand& demand, Outcome outcome) const;

 private:
  explicit Receipt(Json json) : json_(std::move(json)) {}

  Json json_;
};

/// The receipt of `shard`, if it answers `demand` and all its files are intact.
std::optional<Receipt> find_receipt(const std::filesystem::path& folder, const Demand& demand, Shard shard);

/// As `hash_of` its bytes, in fixed memory. Empty for what is not a readable file.
std::string hash_of_file(const std::filesystem::path& file);

/// A hash of the running program and its modules.
const std::string& build_hash();

}  // namespace riffle
