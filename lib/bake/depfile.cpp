#include "bake/depfile.hpp"

#include <algorithm>
#include <set>

#include "bake/folder.hpp"
#include "bake/manifest.hpp"
#include "core/fail.hpp"
#include "formats/file.hpp"

namespace riffle {
namespace {

namespace fs = std::filesystem;

/// None where Make and Ninja have no common way to read `path` as plain text.
std::optional<std::string> escaped(const std::string& path) {
  const bool is_special_target = path.starts_with('.') && path.find('/') == std::string::npos;
  if (is_special_target || path.starts_with('~') || path.starts_with("./~") || path.ends_with(')') ||
      path.ends_with('&') || path.ends_with(' ') || path.ends_with(':'))
    return std::nullopt;
  std::string text;
  for (const char letter : path) {
    if (static_cast<unsigned char>(letter) < ' ' || std::string_view("\\;|=%*?[").find(letter) != std::string::npos)
      return std::nullopt;
    if (letter == ' ' || letter == '#' || letter == ':') text += '\\';
    if (letter == '$') text += '$';
    text += letter;
  }
  return text;
}

}  // namespace

void require_depfile_target(const fs::path& folder) {
  if (!escaped((folder / manifest_name).string())) {
    fail_input("--depfile: Make cannot name a file in {}; use a folder without \\ ; | = % * ? [ or a leading ~",
               folder.string());
  }
}

void require_free_for_depfile(const fs::path& depfile, const fs::path& folder, const BakeResult& result) {
  const fs::path name =
      fs::weakly_canonical(fs::absolute(depfile)).lexically_relative(fs::weakly_canonical(fs::absolute(folder)));
  const bool is_output = name == manifest_name || std::ranges::count(result.files, name.string(), &BakedFile::name) > 0;
  if (is_output || is_among(depfile, result.inputs))
    fail_input("--depfile: {} is an input or an output of this bake; choose another name", depfile.string());
  if (!fs::is_regular_file(depfile)) return;
  const std::string start = read_start(depfile, 8192);
  if (!start.empty() && start.find(std::string(manifest_name) + ":") >= start.find('\n'))
    fail_input("--depfile: {} is not a depfile of Riffle's; move it, or choose another name", depfile.string());
}

void write_depfile(const fs::path& depfile, const fs::path& folder, const BakeResult& result) {
  require_free_for_depfile(depfile, folder, result);
  // A rule that depends on a file that never exists always runs, and Riffle then judges by content.
  const std::string always = escaped((folder / ".riffle" / "always").string()).value();
  std::set<std::string> inputs{escaped(fs::read_symlink("/proc/self/exe").string()).value_or(always)};
  // A build that names its target in full may run in any folder.
  for (const fs::path& input : result.inputs)
    inputs.insert(escaped((folder.is_absolute() ? fs::absolute(input) : input).string()).value_or(always));
  if (result.outcome == Outcome::part || std::ranges::count(result.jobs, Outcome::failed, &JobResult::outcome) > 0)
    inputs.insert(always);

  std::string text = escaped((folder / manifest_name).string()).value() + ":";
  for (const std::string& input : inputs) text += " \\\n  " + input;
  text += "\n";
  // With a rule of its own, an input that has been deleted does not stop Make.
  for (const std::string& input : inputs) text += input + ":\n";
  if (fs::is_regular_file(depfile) && read_file(depfile) == text) return;
  if (depfile.has_parent_path()) fs::create_directories(depfile.parent_path());
  write_file(depfile, text);
}

}  // namespace riffle
