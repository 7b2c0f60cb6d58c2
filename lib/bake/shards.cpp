#include "bake/shards.hpp"

#include <fmt/ranges.h>

#include "bake/engines/kit_text.hpp"
#include "bake/manifest.hpp"
#include "bake/page_layout.hpp"
#include "bake/writer.hpp"
#include "core/fail.hpp"

namespace riffle {
namespace {

namespace fs = std::filesystem;

/// The shards of `count` whose work is not in the folder, counted from 1. With `first_only` it stops at one.
std::vector<int> missing_shards(const fs::path& folder, const Demand& demand, int count, bool first_only) {
  std::vector<int> missing;
  // Receipts first, since they are small.
  for (const bool reads_files : {false, true}) {
    for (int index = 0; index < count && (missing.empty() || !first_only); ++index) {
      const std::optional<Receipt> receipt = Receipt::read(folder, {index, count});
      const bool answers = receipt && receipt->answers(demand);
      if (reads_files ? answers && !receipt->is_intact(folder) : !answers) missing.push_back(index + 1);
    }
  }
  std::ranges::sort(missing);
  return missing;
}

/// `destination` must hold the folder's lock.
std::optional<BakeResult> assemble(BakeFolder& destination, const Demand& demand, int count) {
  const fs::path& folder = destination.path();
  if (!missing_shards(folder, demand, count, true).empty()) return std::nullopt;
  Receipt receipt = Receipt::read(folder, {0, count}).value();
  Json manifest = receipt.details().at("manifest");
  for (int index = 1; index < count; ++index) {
    const Json share = Receipt::read(folder, {index, count}).value().details().at("manifest");
    for (const auto& item : share.at("outputs").items()) {
      Json& entry = manifest["outputs"].at(item.key());
      Json& error = entry.at("quantisation_error");
      error = std::max(error, item.value().at("quantisation_error"));
      Json& hashes = entry.at("file_hashes");
      for (std::size_t file = 0; file < hashes.size(); ++file) {
        if (hashes[file].get<std::string>().empty()) hashes[file] = item.value().at("file_hashes").at(file);
      }
    }
  }
  for (Json& entry : manifest["outputs"]) entry["hash"] = combined_hash(entry.at("file_hashes"));
  report_textures(manifest);
  return commit_whole(destination, demand, receipt, manifest).result(demand, Outcome::assembled);
}

}  // namespace

bool keep_share(LoadedJob& loaded, Shard shard) {
  if (shard.index == 0) return true;
  CommonSettings& common = loaded.job->common;
  loaded.plan.files.clear();
  std::erase_if(loaded.plan.images, [&](const ImageOutput& output) {
    return output.frames() <= shard.index || lay_out(output, common).layout != Layout::sequence;
  });
  common.outputs.clear();
  for (const ImageOutput& output : loaded.plan.images) common.outputs.push_back(output.name);
  return !common.outputs.empty();
}

const Receipt& commit_whole(BakeFolder& destination, const Demand& demand, Receipt& receipt, const Json& manifest) {
  destination.commit(manifest, receipt.inputs(demand));
  std::vector<std::string> files = files_of(manifest);
  // An engine may change its import files, so only their absence counts.
  const std::vector<std::string> beside = import_file_names(manifest);
  files.emplace_back(manifest_name);
  receipt.save(destination.path(), destination.staging(), {}, files,
               {{"report", manifest.at("report")}, {"beside", beside}});
  return receipt;
}

BakeResult commit_share(BakeFolder& destination, const Demand& demand, Shard shard, Receipt& receipt,
                        const Json& manifest, const BakeResult& planned) {
  std::vector<std::string> claimed = files_of(manifest);
  std::vector<std::string> files = claimed;
  std::erase_if(files, [&](const std::string& file) { return !fs::exists(destination.staging() / file); });
  // Folders that are copied together keep the last one's manifest, so each claims the files of all.
  for (const BakedFile& file : planned.files) claimed.push_back(file.name);
  destination.commit_share(files, claimed, planned.inputs);
  receipt.save(destination.path(), destination.staging(), shard, files, {{"manifest", manifest}});
  if (!Receipt::read(destination.path(), shard))
    fail_environment("{}: this shard's receipt cannot be written; free some space", destination.path().string());
  return assemble(destination, demand, shard.count).value_or(receipt.result(demand, Outcome::part));
}

std::optional<BakeResult> resume_shards(const fs::path& folder, const Demand& demand, const BakeOptions& options) {
  if (const Shard shard = options.shard; shard.count > 1) {
    const std::optional<Receipt> receipt = find_receipt(folder, demand, shard);
    if (!receipt) return std::nullopt;
    BakeFolder destination(folder, {});
    return assemble(destination, demand, shard.count).value_or(receipt->result(demand, Outcome::part));
  }

  std::set<int> counts;
  for (const Shard shard : Receipt::list(folder)) {
    if (shard.count == 1 || counts.contains(shard.count)) continue;
    if (const auto receipt = Receipt::read(folder, shard); receipt && receipt->answers(demand))
      counts.insert(shard.count);
  }
  for (const int count : counts) {
    BakeFolder destination(folder, {});
    if (auto result = assemble(destination, demand, count)) return result;
  }
  if (!options.assemble) return std::nullopt;
  if (counts.empty())
    fail_input("{}: no shard has baked it from this recipe, these inputs and this build of Riffle", folder.string());
  const int count = *counts.begin();
  fail_input("{}: the work of shard {} of {} is missing, damaged or out of date; bake it again with --shard I/{}",
             folder.string(), fmt::join(missing_shards(folder, demand, count, false), ", "), count, count);
}

}  // namespace riffle
