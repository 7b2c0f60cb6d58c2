#pragma once

#include <filesystem>
#include <map>
#include <riffle/bake.hpp>

#include "bake/output.hpp"

namespace riffle {

/// Encodes a job's outputs into a folder. Frames are simulated, packed and compressed in a pipeline, so memory does
/// not grow with their number.
class Writer final : public Sink {
 public:
  Writer(const Plan& plan, const CommonSettings& common, std::filesystem::path folder, Progress progress);
  ~Writer() override;

  [[nodiscard]] bool wants(std::string_view output) const override { return common_.wants(output); }
  void write_frames(const std::vector<std::string>& outputs, const FrameSource& source) override;
  void write_file(std::string_view output, const std::string& file, std::string_view bytes) override;

  /// Writes only those frames of each sequence that `shard` holds, and leaves the other files' hashes empty.
  void share(Shard shard, bool frames_stand_alone) { shard_ = shard, skips_frames_ = frames_stand_alone; }

  /// The manifest's `outputs`, once all are written.
  [[nodiscard]] Json entries() const;

 private:
  class Stream;

  const Plan& plan_;
  const CommonSettings& common_;
  std::filesystem::path folder_;
  Progress progress_;
  Shard shard_;
  bool skips_frames_ = false;
  std::map<std::string, std::unique_ptr<Stream>> streams_;
  std::map<std::string, std::string> file_hashes_;
};

/// The files that a plan will write, each with the most bytes that it can take.
std::vector<BakedFile> planned_files(const Plan& plan, const CommonSettings& common);

/// An output's hash, from its files' hashes in order.
std::string combined_hash(const std::vector<std::string>& hashes);

}  // namespace riffle
