#include <nlohmann/json.hpp>
#include <riffle/bake.hpp>

#include "bake/baked.hpp"
#include "bake/batch/library.hpp"
#include "bake/continuity.hpp"
#include "bake/manifest.hpp"
#include "bake/patch_audit.hpp"
#include "bake/writer.hpp"
#include "core/fail.hpp"
#include "formats/file.hpp"

namespace riffle {
namespace {

bool is_finite(const Image& image) {
  return std::ranges::all_of(image, [](const Plane& plane) {
    bool finite = true;
    for (int y = 0; y < plane.height(); ++y)
      finite = finite && std::all_of(plane.row(y), plane.row(y) + plane.width(),
                                     [](float value) { return std::isfinite(value); });
    return finite;
  });
}

void audit_images(const std::filesystem::path& folder, const Json& entry) {
  BakedImage baked(folder, entry);
  std::vector<LoopMeter> loops(baked.layers());
  std::vector<SeamMeter> seams(baked.layers());
  for (int cell = 0; cell < baked.layout().cells; ++cell) {
    Image image = baked.cell(cell);
    if (!is_finite(image)) {
      fail_input("{} holds values that are not finite",
                 entry["files"][baked.layout().place(cell).page * baked.files_per_page()].get<std::string>());
    }
    for (int tile = 0; cell % baked.layout().cells_per_page() == 0 && tile < baked.files_per_page(); ++tile) {
      const int file = baked.layout().place(cell).page * baked.files_per_page() + tile;
      if (entry.at("file_hashes").at(file) != baked.page_hash(tile)) {
        fail_input("{} does not hold what the manifest says; it was changed or damaged",
                   entry["files"][file].get<std::string>());
      }
    }
    if (entry.at("tiles")) seams[cell % baked.layers()].add(image);
    if (baked.frames() > 1 && entry["timing"].at("loops")) loops[cell % baked.layers()].add(std::move(image));
  }
  for (int layer = 0; layer < baked.layers(); ++layer) {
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
  const auto audit = [&](const std::string& output, const std::function<void()>& work) {
    try {
      work();
    } catch (const Error& error) {
      if (error.cause() != Cause::input) throw;
      faults.push_back(output + ": " + error.what());
    } catch (const Json::exception& error) {
      faults.push_back(output + ": the manifest is damaged: " + error.what());
    }
  };
  for (const auto& item : manifest["outputs"].items()) audit(item.key(), [&] { audit_output(folder, item.value()); });
  if (faults.empty() && manifest["outputs"].contains("patches"))
    audit("patches", [&] { audit_patches(folder, manifest); });
  if (manifest.contains("jobs")) audit("jobs", [&] { check_jobs(folder, manifest, faults); });
  return faults;
}

}  // namespace riffle
