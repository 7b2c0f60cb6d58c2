#include "bake/manifest.hpp"

#include <nlohmann/json.hpp>

#include "core/fail.hpp"
#include "formats/file.hpp"

namespace riffle {

Json read_manifest(const std::filesystem::path& folder) {
  const std::string name = (folder / manifest_name).string();
  Json manifest = parse_json(read_file(name, 256e6), name);
  try {
    if (manifest.at("format").get<double>() != manifest_format) {
      fail_input("{}: its format is {}, and this Riffle reads format {}; upgrade Riffle", name,
                 excerpt(manifest["format"]), manifest_format);
    }
    for (const std::string& file : files_of(manifest)) {
      if (!is_plain_name(file) || file == manifest_name) {
        fail_input("{}: it lists {}, which is not a file of a bake", name, excerpt(file));
      }
    }
    for (const std::string& job : jobs_of(manifest)) {
      if (!is_plain_name(job)) fail_input("{}: it lists {}, which is not a job of a batch", name, excerpt(job));
    }
  } catch (const Json::exception& error) {
    fail_input("{}: not a Riffle manifest: {}", name, error.what());
  }
  return manifest;
}

std::vector<std::string> files_of(const Json& manifest) {
  if (is_incomplete(manifest)) return manifest.at("incomplete");
  std::vector<std::string> files;
  for (const Json& output : manifest.at("outputs")) {
    for (const Json& file : output.at("files")) files.push_back(file);
  }
  return files;
}

std::vector<std::string> jobs_of(const Json& manifest) {
  std::vector<std::string> names;
  for (const Json& job : manifest.value("jobs", Json::array())) names.push_back(job.at("name"));
  return names;
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && name.front() != '.' && name.find_first_of(std::string_view("/\0", 2)) == std::string::npos;
}

Json incomplete_manifest(const std::vector<std::string>& files) {
  return {{"format", manifest_format}, {"incomplete", files}};
}

bool is_incomplete(const Json& manifest) { return manifest.contains("incomplete"); }

}  // namespace riffle
