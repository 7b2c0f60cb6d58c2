#include "bake/diff/subject.hpp"

#include "bake/baked.hpp"
#include "bake/manifest.hpp"
#include "core/fail.hpp"
#include "formats/file.hpp"

namespace riffle::differ {
namespace {

namespace fs = std::filesystem;

Part read_map(const fs::path& folder, const Json& entry) {
  BakedImage baked(folder, entry);
  Part part{
      "", baked.unit(), baked.channels(), baked.layout().width, baked.layout().height, baked.frames(), baked.layers()};
  for (const char* key : {"extent", "tiles", "timing"}) {
    if (entry.contains(key)) part.shape[key] = entry[key];
  }
  if (part.shape.contains("timing")) part.shape["timing"].erase("frames");
  if (part.frames == 1 && part.unit == "m") {
    const float first = baked.cell(0)[0](0, 0);
    part.datum = std::isfinite(first) ? 64 * std::trunc(first / 64.0) : 0;
  }
  part.open = [folder, entry] {
    return [reader = std::make_shared<BakedImage>(folder, entry)](int cell, double datum) {
      return reader->cell(cell, datum);
    };
  };
  part.reads_in_parallel = baked.reads_in_parallel();
  // Two bakes that agree may still round to neighbouring halves.
  const double half_step = entry.at("sample") == "half" ? 0x1p-10 : 0;
  part.default_tolerance = [unit = part.unit, half_step](Range values) {
    return std::max(visible_change(values, unit), half_step * values.magnitude());
  };
  return part;
}

Subject read_bake(const fs::path& folder) {
  const Json manifest = read_manifest(folder);
  if (is_incomplete(manifest)) fail_input("the bake in {} is incomplete", folder.string());
  Subject subject{{{"kind", manifest.at("kind")}, {"draft", manifest.value("draft", false)}}, {}};
  // How a bake was made and stored is no difference.
  static const std::set<std::string> history{"recipe",    "inputs",  "outputs", "report",
                                             "generator", "version", "target",  "line_up"};
  for (const auto& item : manifest.items()) {
    if (item.value().is_structured() && !history.contains(item.key())) subject.facts[item.key()] = item.value();
  }
  if (!manifest["outputs"].contains("waves")) subject.facts.erase("octaves");
  for (const auto& item : manifest["outputs"].items()) {
    subject.outputs.push_back({item.key(), [folder, entry = item.value()] {
                                 return entry.contains("channels") ? std::vector{read_map(folder, entry)}
                                                                   : read_files(folder, entry.at("files"));
                               }});
  }
  return subject;
}

Part read_summary(Json json) {
  const auto take = [&](const char* key) {
    Json value = json.at(key);
    json.erase(key);
    return value;
  };
  Part part{take("part"),   take("unit"),   take("channels"), take("width"),
            take("height"), take("frames"), take("layers")};
  if (std::min({part.width, part.height, part.frames, part.layers}) < 1 || part.layers > 10'000 ||
      part.channels.size() > 64)
    fail_input("the fingerprint is damaged: a size is out of range");
  part.summary = take("summary");
  part.datum = part.summary.value("datum", 0.0);
  part.shape = std::move(json);
  return part;
}

Subject read_fingerprint(const Json& job, const std::set<std::string>& ignored) {
  Subject subject{job.at("manifest"), {}, ignored};
  for (const auto& item : job.at("outputs").items()) {
    subject.outputs.push_back({item.key(), [summaries = item.value()] {
                                 std::vector<Part> parts;
                                 for (const Json& summary : summaries) parts.push_back(read_summary(summary));
                                 return parts;
                               }});
  }
  return subject;
}

std::vector<Job> read_fingerprints(const fs::path& file) {
  const Json json = parse_json(read_file(file, 1e9), file.string());
  std::vector<Job> jobs;
  try {
    if (json.at("fingerprint") != fingerprint_format) {
      fail_input("{}: its format is {}, and this Riffle reads format {}; upgrade Riffle", file.string(),
                 excerpt(json["fingerprint"]), fingerprint_format);
    }
    for (const Json& job : json.at("bakes"))
      jobs.push_back({job.at("name"), [subject = read_fingerprint(job, json.at("ignored"))] { return subject; }});
  } catch (const Json::exception& error) {
    fail_input("{}: not a fingerprint, nor a bake's folder: {}", file.string(), error.what());
  }
  if (jobs.empty()) fail_input("{}: the fingerprint lists no bake", file.string());
  return jobs;
}

}  // namespace

Json Part::outline() const {
  Json json{{"part", name},     {"unit", unit},     {"channels", channels}, {"width", width},
            {"height", height}, {"frames", frames}, {"layers", layers}};
  json.update(shape);
  return json;
}

std::vector<Job> read_jobs(const fs::path& path) {
  if (!fs::is_directory(path)) return read_fingerprints(path);
  if (!fs::exists(path / manifest_name)) fail_input("{} is not a bake: it has no {}", path.string(), manifest_name);
  const Json manifest = read_manifest(path);
  if (!manifest.contains("jobs")) return {{"", [path] { return read_bake(path); }}};
  std::vector<Job> jobs;
  for (const Json& job : manifest["jobs"]) {
    const std::string name = job["name"];
    const Json status = job.value("status", Json());
    if (status == "dropped") continue;
    jobs.push_back({name, [folder = path / name, has_failed = status != "baked"] {
                      if (has_failed) fail_input("{} failed to bake", folder.string());
                      return read_bake(folder);
                    }});
  }
  return jobs;
}

double visible_change(Range values, std::string_view unit) {
  const double most = unit == "m/s" ? 0.01 : unit.starts_with("m") || unit == "1" ? 0.002 : 1e30;
  // The span is from 0, so that a map of one value has some tolerance too.
  const double span = std::max(values.high, 0.0F) - std::min(values.low, 0.0F);
  return std::min(span / 512, most);
}

}  // namespace riffle::differ
