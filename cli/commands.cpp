#include "commands.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/fail.hpp"
#include "core/machine.hpp"
#include "formats/file.hpp"
#include "progress_bar.hpp"
#include "recipe/json.hpp"

namespace riffle::cli {
namespace {

void print_json(const Json& result) { fmt::print("{}", format_json(result)); }

}  // namespace

Status run_bake(const Arguments& arguments) {
  const BakeResult result = [&] {
    ProgressBar bar;
    BakeOptions options = arguments.bake;
    options.progress = bar.callback();
    return bake(arguments.recipe, arguments.path, options);
  }();
  for (const std::string& note : result.notes) fmt::print(stderr, "riffle: note: {}\n", note);

  const bool dry_run = arguments.bake.dry_run;
  const Json report = Json::parse(result.report);
  Json files = Json::array();
  std::uintmax_t bytes = 0;
  for (const BakedFile& file : result.files) {
    files.push_back({{"name", file.name}, {"bytes", file.bytes}});
    bytes += file.bytes;
    if (dry_run && !arguments.json)
      fmt::print("{:>9}  {}\n", readable_size(static_cast<double>(file.bytes)), file.name);
  }
  if (arguments.json) {
    print_json(
        {{"folder", arguments.path}, {"dry_run", dry_run}, {"bytes", bytes}, {"report", report}, {"files", files}});
    return success;
  }
  fmt::print("{} {} files, {}{}, into {}\n", dry_run ? "would bake" : "baked", files.size(), dry_run ? "at most " : "",
             readable_size(static_cast<double>(bytes)), arguments.path);
  for (const auto& item : report.items()) {
    if (item.key() != "notes" && !item.value().empty()) fmt::print("  {}: {}\n", item.key(), excerpt(item.value()));
  }
  return success;
}

Status run_check(const Arguments& arguments) {
  const std::vector<std::string> faults = check(arguments.path);
  if (arguments.json) {
    print_json({{"passed", faults.empty()}, {"faults", faults}});
  } else {
    for (const std::string& fault : faults) fmt::print("{}\n", fault);
    if (faults.empty()) fmt::print("{} is whole\n", arguments.path);
  }
  return faults.empty() ? success : differs;
}

Status run_validate(const Arguments& arguments) {
  const std::string resolved = validate(arguments.recipe);
  if (arguments.json) {
    print_json({{"valid", true}, {"recipe", Json::parse(resolved)}});
  } else {
    fmt::print("{} is valid\n", arguments.recipe.source);
  }
  return success;
}

Status run_new(const Arguments& arguments) {
  const Preset preset = find_preset(arguments.name);
  const std::string text = arguments.json ? format_json(parse_json(preset.text, preset.name)) : preset.text;
  if (!arguments.path.empty()) {
    if (std::filesystem::exists(std::filesystem::symlink_status(arguments.path)))
      fail_input("{} exists; choose another name", arguments.path);
    write_file(arguments.path, text);
  }
  if (arguments.path.empty() || arguments.json) fmt::print("{}", text);
  return success;
}

Status run_presets(const Arguments& arguments) {
  Json all = Json::array();
  for (const Preset& preset : presets()) {
    all.push_back({{"name", preset.name}, {"kind", preset.kind}, {"summary", preset.summary}});
    if (!arguments.json) fmt::print("{:<18} {:<9} {}\n", preset.name, preset.kind, preset.summary);
  }
  if (arguments.json) print_json({{"presets", all}});
  return success;
}

Status run_schema(const Arguments& arguments) {
  fmt::print("{}", arguments.markdown && !arguments.json ? reference(arguments.name) : schema(arguments.name));
  return success;
}

Status report_failure(const Arguments& arguments, const Error& error) {
  const Status status = error.cause() == Cause::input ? bad_input : environment_failed;
  fmt::print(stderr, "riffle: error: {}\n", error.what());
  if (arguments.json) print_json({{"error", {{"message", error.what()}, {"key", error.key()}, {"status", status}}}});
  return status;
}

}  // namespace riffle::cli
