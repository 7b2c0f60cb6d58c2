#include "bake/batch/library.hpp"

#include <fmt/ranges.h>

#include "bake/batch/contact_sheet.hpp"
#include "bake/manifest.hpp"
#include "bake/receipt.hpp"
#include "bake/writer.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"
#include "formats/markup.hpp"

namespace riffle {
namespace {

namespace fs = std::filesystem;

/// Each job's status, and the hash of its manifest.
Json list_jobs(const fs::path& folder, const Batch& batch, const std::set<std::string>& failed) {
  Json jobs = Json::array_t(batch.jobs.size());
  parallel_for(static_cast<int>(batch.jobs.size()), [&](int index) {
    const std::string& name = batch.jobs[index].name;
    Json& entry = jobs.get_ref<Json::array_t&>()[index];
    entry = {{"name", name}, {"status", failed.contains(name) ? "failed" : "baked"}};
    if (!failed.contains(name)) entry["hash"] = hash_of_file(folder / name / manifest_name);
  });
  return jobs;
}

std::vector<std::string> dropped_jobs(const fs::path& folder, const Batch& batch) {
  std::set<std::string> names;
  try {
    for (const std::string& name : jobs_of(read_manifest(folder))) names.insert(name);
  } catch (const Error&) {
    return {};  // there is no earlier library
  }
  for (const BatchJob& job : batch.jobs) names.erase(job.name);
  return {names.begin(), names.end()};
}

/// A job's line of `index.json`, and its card in `index.html`.
struct Listing {
  std::string line;
  std::string card;
};

Listing list_job(const BatchJob& job, const Json* manifest, const SheetLayout& sheets, int index) {
  const auto [page, x, y] = sheets.place(index);
  Json entry{{"name", job.name}, {"status", manifest != nullptr ? "baked" : "failed"}, {"parameters", Json::object()}};
  for (const Layer& layer : job.swept) entry["parameters"][layer.key] = *layer.value;
  std::string link = url_of(job.name) + "/";
  std::string facts = "<b>failed</b>";
  if (manifest != nullptr) {
    const Json& outputs = manifest->at("outputs");
    std::vector<std::string> names;
    for (const auto& item : outputs.items()) names.push_back(item.key());
    entry.update({{"kind", manifest->at("kind")}, {"manifest", job.name + "/" + manifest_name}, {"outputs", names}});
    if (outputs.contains("preview")) entry["preview"] = job.name + "/preview.png";
    facts = fmt::format(R"(<a href="{}{}">{}</a>: {})", link, manifest_name,
                        escape_markup(manifest->at("kind").get<std::string>()),
                        escape_markup(fmt::format("{}", fmt::join(names, ", "))));
    link += outputs.contains("preview") ? "preview.webp" : manifest_name;
  }
  entry["thumbnail"] = {{"file", sheets.file(page)}, {"rectangle", {x, y, sheets.width, sheets.height}}};
  for (const Layer& layer : job.swept) facts += "<br>" + escape_markup(layer.key + " = " + excerpt(*layer.value));
  return {entry.dump(-1, ' ', false, Json::error_handler_t::replace),
          fmt::format(R"(<figure><a class="tile" href="{}" aria-label="{}" style="background:url({}) -{}px -{}px"></a>)"
                      "<figcaption><h2>{}</h2>{}</figcaption></figure>\n",
                      link, escape_markup(job.name), sheets.file(page), x, y, escape_markup(job.name), facts)};
}

/// Writes the index and the sheets into the staging folder, and returns the manifest's `outputs`.
Json stage_index(const BakeFolder& destination, const Batch& batch, const std::set<std::string>& failed) {
  const SheetLayout sheets(static_cast<int>(batch.jobs.size()));
  std::vector<std::string> lines(batch.jobs.size());
  std::vector<std::string> cards(batch.jobs.size());
  std::vector<std::string> sheet_files(sheets.pages());
  std::vector<std::string> sheet_hashes(sheets.pages());
  const auto stage = [&](const std::string& file, std::string_view bytes) {
    write_file(destination.staging() / file, bytes);
    return hash_of(bytes);
  };
  pipeline(sheets.pages(), 2, [&](int page) -> std::function<void()> {
    const auto sheet = std::make_shared<ContactSheet>(sheets, page);
    parallel_for(sheets.tiles_on(page), [&](int tile) {
      const int index = page * SheetLayout::tiles_per_page() + tile;
      const BatchJob& job = batch.jobs[index];
      const fs::path folder = destination.path() / job.name;
      const bool is_baked = !failed.contains(job.name);
      const Json manifest = is_baked ? read_manifest(folder) : Json();
      sheet->draw(index, job.name, is_baked ? likeness_of(folder, manifest) : Image(), !is_baked);
      auto [line, card] = list_job(job, is_baked ? &manifest : nullptr, sheets, index);
      lines[index] = std::move(line);
      cards[index] = std::move(card);
    });
    return [&, page, sheet] {
      sheet_files[page] = sheets.file(page);
      sheet_hashes[page] = stage(sheet_files[page], sheet->png());
    };
  });

  const std::string style = fmt::format(
      "main{{display:flex;flex-wrap:wrap;gap:24px 16px}}figure{{margin:0;width:{0}px;overflow-wrap:anywhere}}"
      ".tile{{display:block;height:{1}px;border-radius:4px}}h2{{font-size:1em;margin:6px 0 2px;color:#eee}}"
      "figcaption{{color:#9aa3ad;font-size:13px}}b{{color:#ff8177}}",
      sheets.width, sheets.height);
  const std::string title =
      fmt::format("{} jobs{}", batch.jobs.size(), failed.empty() ? "" : fmt::format(", {} failed", failed.size()));
  const std::vector index_hashes{
      stage("index.json", fmt::format("{{\"format\": 1, \"jobs\": [\n{}\n]}}\n", fmt::join(lines, ",\n"))),
      stage("index.html",
            html_page("Riffle library: " + title, style, fmt::format("<main>\n{}</main>\n", fmt::join(cards, ""))))};
  return {{"index", file_entry({"index.json", "index.html"}, index_hashes)},
          {"contact_sheet", file_entry(sheet_files, sheet_hashes)}};
}

}  // namespace

bool is_library_file(std::string_view name) {
  return name == manifest_name || name == "index.json" || name == "index.html" ||
         (name.starts_with("contact_sheet") && name.ends_with(".png"));
}

std::vector<BakedFile> plan_library(const Batch& batch) {
  const std::uintmax_t index_bytes = 4096 + 2048 * batch.jobs.size();
  std::vector<BakedFile> files{{"index.json", index_bytes}, {"index.html", index_bytes}};
  const SheetLayout sheets(static_cast<int>(batch.jobs.size()));
  for (int page = 0; page < sheets.pages(); ++page)
    files.push_back({sheets.file(page), 4ULL * sheets.page_width() * sheets.page_height(page)});
  return files;
}

BakeResult write_library(BakeFolder& destination, const Batch& batch, const std::set<std::string>& failed,
                         const Paths& inputs, bool force) {
  const fs::path& folder = destination.path();
  Json manifest{{"format", manifest_format},
                {"kind", batch_kind},
                {"recipe", *batch.document},
                {"jobs", list_jobs(folder, batch, failed)}};
  for (const std::string& name : dropped_jobs(folder, batch)) {
    if (failed.empty()) remove_bake(folder / name, inputs);
    if (!failed.empty()) manifest["jobs"].push_back({{"name", name}, {"status", "dropped"}});
  }
  const Demand demand{hash_of(build_hash() + format_json(manifest)), {}, {}};
  if (const auto receipt = force ? std::nullopt : find_receipt(folder, demand, {}))
    return receipt->result(demand, Outcome::up_to_date);

  manifest["outputs"] = stage_index(destination, batch, failed);
  manifest["report"] = {{"jobs", batch.jobs.size()}, {"failed", failed}};
  destination.commit(manifest, inputs);
  std::vector<std::string> files = files_of(manifest);
  files.emplace_back(manifest_name);
  Receipt receipt(demand, {}, {});
  receipt.save(folder, destination.staging(), {}, files, Json::object());
  return receipt.result(demand, Outcome::assembled);
}

void check_jobs(const fs::path& folder, const Json& manifest, std::vector<std::string>& faults) {
  const Json& jobs = manifest.at("jobs");
  std::vector<std::vector<std::string>> found(jobs.size());
  parallel_for(static_cast<int>(jobs.size()), [&](int index) {
    const Json& job = jobs[index];
    const fs::path place = folder / job.at("name").get<std::string>();
    if (job.at("status") == "failed") found[index] = {"it failed to bake"};
    if (job.at("status") != "baked") return;
    found[index] = fs::is_symlink(place) || job.at("hash") != hash_of_file(place / manifest_name)
                       ? std::vector<std::string>{"the library is incomplete: this job is missing, or is not the one "
                                                  "that the index lists; bake again to repair it"}
                       : check(place);
  });
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    for (const std::string& fault : found[index])
      faults.push_back(jobs[index]["name"].get<std::string>() + ": " + fault);
  }
}

}  // namespace riffle
