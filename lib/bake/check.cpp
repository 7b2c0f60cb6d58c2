#include <mutex>
#include <nlohmann/json.hpp>
#include <riffle/bake.hpp>

#include "bake/baked.hpp"
#include "bake/batch/library.hpp"
#include "bake/continuity.hpp"
#include "bake/manifest.hpp"
#include "bake/patch_audit.hpp"
#include "bake/reading.hpp"
#include "bake/writer.hpp"
#include "core/fail.hpp"
#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"

namespace riffle {
namespace {

/// Reads a cell, and holds it to the manifest.
Image audit_cell(BakedImage& baked, const Json& entry, int cell) {
  Image image = baked.cell(cell);
  const int first_file = baked.layout().place(cell).page * baked.files_per_page();
  if (!std::ranges::all_of(image, [](const Plane& plane) { return count_not_finite(plane) == 0; }))
    fail_input("{} holds values that are not finite", entry["files"][first_file].get<std::string>());
  for (int tile = 0; cell % baked.layout().cells_per_page() == 0 && tile < baked.files_per_page(); ++tile) {
    if (entry.at("file_hashes").at(first_file + tile) != baked.page_hash(tile)) {
      fail_input("{} does not hold what the manifest says; it was changed or damaged",
                 entry["files"][first_file + tile].get<std::string>());
    }
  }
  return image;
}

void audit_images(const std::filesystem::path& folder, const Json& entry) {
  BakedImage baked(folder, entry);
  const int frames = baked.frames();
  const int layers = baked.layers();
  const bool is_loop = frames > 1 && entry["timing"].at("loops");
  // The meters are sized by the manifest, so a file has to bear that out first.
  if (is_loop) baked.cell(0);
  std::vector<LoopMeter> loops(layers, LoopMeter(is_loop ? frames : 0));
  std::vector<SeamMeter> seams(layers);
  std::mutex seams_mutex;
  for_each_run(frames, baked.reads_in_parallel(), [&](int first, int end) {
    BakedImage reader = baked;
    std::vector<Image> before(layers);
    std::vector<SeamMeter> own_seams(layers);
    // A run also reads the frame after it, for the step to that.
    for (int frame = first; frame < end + (is_loop ? 1 : 0); ++frame) {
      for (int layer = 0; layer < layers; ++layer) {
        Image image = audit_cell(reader, entry, frame % frames * layers + layer);
        if (frame < end && entry.at("tiles")) own_seams[layer].add(image);
        if (frame > first && is_loop) loops[layer].add(frame - 1, before[layer], image);
        if (is_loop) before[layer] = std::move(image);
      }
    }
    const std::lock_guard lock(seams_mutex);
    for (int layer = 0; layer < layers; ++layer) seams[layer].add(own_seams[layer]);
  });
  for (int layer = 0; layer < layers; ++layer) {
    if (const double ratio = seams[layer].ratio(); ratio > visible_break) {
      fail_input("it has a seam: the step across its border is {:.2f} times the largest inside", ratio);
    }
    if (const double ratio = loops[layer].ratio(); ratio > visible_break) {
      fail_input("its loop pops: the step from the last frame to the first is {:.2f} times the largest other", ratio);
    }
  }
}

void audit_output(const std::filesystem::path& folder, const Json& entry) {
  if (entry.contains("channels")) {
    audit_images(folder, entry);
  } else {
    for (std::size_t index = 0; index < entry["files"].size(); ++index) {
      const std::string file = entry["files"][index];
      if (entry.at("file_hashes").at(index) != hash_of(read_file(folder / file))) {
        fail_input("{} does not hold what the manifest says; it was changed or damaged", file);
      }
    }
  }
  if (entry.at("hash") != combined_hash(entry.at("file_hashes"))) fail_input("its hash is not that of its files");
}

}  // namespace

std::vector<std::string> check(const std::filesystem::path& folder) {
  const bool was_started = std::filesystem::exists(folder / ".riffle");
  const bool has_manifest = std::filesystem::exists(folder / manifest_name);
  if (!has_manifest && !was_started) fail_input("{} is not a bake: it has no {}", folder.string(), manifest_name);
  const Json manifest = has_manifest ? read_manifest(folder) : incomplete_manifest({});
  if (is_incomplete(manifest))
    return {"the bake is incomplete: it was stopped before its end, or a shard is missing; bake again to repair it"};

  std::vector<std::string> faults;
  const auto audit = [&](const std::string& output, const std::optional<std::string>& fault) {
    if (fault) faults.push_back(output + ": " + *fault);
  };
  const Json& outputs = manifest["outputs"];
  std::vector<std::optional<std::string>> found(outputs.size());
  parallel_for(static_cast<int>(found.size()), [&](int index) {
    found[index] = fault_in([&] { audit_output(folder, *std::next(outputs.begin(), index)); });
  });
  for (int index = 0; const auto& item : outputs.items()) audit(item.key(), found[index++]);
  if (faults.empty() && outputs.contains("patches"))
    audit("patches", fault_in([&] { audit_patches(folder, manifest); }));
  if (manifest.contains("jobs")) audit("jobs", fault_in([&] { check_jobs(folder, manifest, faults); }));
  return faults;
}

}  // namespace riffle
