#pragma once

#include <filesystem>
#include <map>
#include <riffle/bake.hpp>

#include "bake/output.hpp"

namespace riffle {

class Stream;

/// Encodes a job's outputs into a folder. Frames are simulated, packed and compressed in a pipeline, so memory does
/// not grow with their number.
class Writer final : public Sink {
 public:
  Writer(const Plan& plan, const CommonSettings& common, std::filesystem::path folder, Progress progress);
  ~Writer() override;

  [[nodiscard]] bool wants(std::string_view output) const override { return common_.wants(output); }
  void write_frames(const std::vector<std::string>& outputs, const FrameSource& source) override;
  void write_file(std::string_view output, const std::string& file, std::string_view bytes) override;
  void mark_water(const std::function<Plane()>& water, const std::vector<std::string>& outputs) override;

  /// Writes only those frames of each sequence that `shard` holds, and leaves the other files' hashes empty.
  void share(Shard shard, bool frames_stand_alone) { shard_ = shard, skips_frames_ = frames_stand_alone; }

  /// Once all outputs are written, adds them to the manifest and its report, with any material made from them.
  void finish(Json& manifest) const;

 private:
  const Plan& plan_;
  const CommonSettings& common_;
  std::filesystem::path folder_;
  Progress progress_;
  Shard shard_;
  bool skips_frames_ = false;
  std::map<std::string, std::unique_ptr<Stream>> streams_;
  std::map<std::string, std::string> file_hashes_;
  Plane water_;
  std::vector<std::string> wet_outputs_;
};

/// The files that a plan will write, each with the most bytes that it can take.
std::vector<BakedFile> planned_files(const Plan& plan, const CommonSettings& common);

/// Gathers each image's GPU memory and quantisation error from the manifest's outputs into its report.
void report_textures(Json& manifest);

/// An output's `files`, `file_hashes` and `hash`.
Json file_entry(const std::vector<std::string>& files, const std::vector<std::string>& hashes);

/// An output's hash, from its files' hashes in order.
std::string combined_hash(const std::vector<std::string>& hashes);

}  // namespace riffle
