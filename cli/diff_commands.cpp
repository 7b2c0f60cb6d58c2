// The commands that compare bakes, and that take their fingerprints.
#include <charconv>
#include <nlohmann/json.hpp>
#include <riffle/diff.hpp>

#include "bake/manifest.hpp"
#include "command.hpp"
#include "core/fail.hpp"
#include "core/machine.hpp"
#include "formats/file.hpp"

namespace riffle::cli {
namespace {

namespace fs = std::filesystem;

bool belongs_to_a_bake(const fs::path& file) {
  const fs::path real = fs::weakly_canonical(fs::absolute(file));
  try {
    const std::vector<std::string> files = files_of(read_manifest(real.parent_path()));
    return real.filename() == manifest_name || std::ranges::count(files, real.filename().string()) > 0;
  } catch (const Error&) {
    return false;
  }
}

/// A report may replace an earlier one, known by `mark` near its start, and nothing else.
void require_free(const char* option, const fs::path& file, std::string_view mark) {
  if (file.empty()) return;
  const std::string start = fs::is_regular_file(file) ? read_start(file, 512) : "";
  if (belongs_to_a_bake(file) || (!start.empty() && start.find(mark) == std::string::npos))
    fail_input("{}: {} is not what this option writes, and would be lost; move it, or choose another name", option,
               file.string());
}

void write_report(const fs::path& file, std::string_view text) {
  if (file.has_parent_path()) fs::create_directories(file.parent_path());
  write_file(file, text);
}

class DiffCommand final : public Command {
  void declare(Options& options) override {
    options.text("a", "A", a_, "The baseline: a bake, a library or a fingerprint", Need::required);
    options.text("b", "B", b_, "What to compare with it", Need::required);
    options.texts("--tolerance", "OUTPUT=VALUE", tolerances_,
                  "The largest difference allowed, in the output's unit; repeatable");
    options.texts("--ignore", "OUTPUT", ignored_, "Leave an output out; repeatable");
    options.text("--junit", "FILE", junit_, "Write the result there as JUnit XML");
    options.text("--html", "FILE", html_, "Write a page there with both pictures and a heat map");
    options.integer("--threads", threads_, 1, 1024, "Threads to use; every core by default");
  }

  Status run() override {
    DiffOptions options{{}, {ignored_.begin(), ignored_.end()}, !html_.empty(), threads_};
    for (const std::string& text : tolerances_) {
      const std::size_t equals = text.rfind('=');
      const char* end = text.data() + text.size();
      double value = NAN;
      if (equals == std::string::npos || std::from_chars(text.data() + equals + 1, end, value).ptr != end ||
          !std::isfinite(value) || value < 0)
        fail_input("--tolerance: \"{:.60}\" is not allowed; expected OUTPUT=VALUE, with a value of 0 or more", text);
      options.tolerances[text.substr(0, equals)] = value;
    }
    require_free("--junit", junit_, "<testsuite");
    require_free("--html", html_, "script-src 'none'");
    const Diff result = diff(a_, b_, options);
    if (!junit_.empty()) write_report(junit_, junit_report(result));
    if (!html_.empty()) write_report(html_, html_report(result));
    fmt::print("{}", json ? json_report(result) : text_report(result));
    return result.failures() == 0 ? success : differs;
  }

  std::string a_;
  std::string b_;
  std::vector<std::string> tolerances_;
  std::vector<std::string> ignored_;
  std::string junit_;
  std::string html_;
  int threads_ = 0;
};

class Fingerprint final : public Command {
  void declare(Options& options) override {
    options.text("folder", "DIR", folder_, "A bake or a library", Need::required);
    options.text("-o,--output", "FILE", file_, "Where to write it; stdout by default");
    options.integer("--blocks", options_.blocks, 1, 256, "Blocks along a map's longer side; 16 by default");
    options.texts("--ignore", "OUTPUT", ignored_, "Leave an output out, here and in every diff against it; repeatable");
    options.integer("--threads", options_.threads, 1, 1024, "Threads to use; every core by default");
  }

  Status run() override {
    require_free("--output", file_, "\"fingerprint\"");
    options_.ignored = {ignored_.begin(), ignored_.end()};
    const std::string text = fingerprint(folder_, options_);
    if (file_.empty()) return fmt::print("{}", text), success;
    write_report(file_, text);
    if (json) {
      print_json({{"folder", folder_}, {"file", file_}, {"bytes", text.size()}});
    } else {
      fmt::print("wrote the fingerprint of {}, {}, to {}\n", folder_, readable_size(static_cast<double>(text.size())),
                 file_);
    }
    return success;
  }

  std::string folder_;
  std::string file_;
  std::vector<std::string> ignored_;
  FingerprintOptions options_;
};

const Enrol<DiffCommand> diff_command("diff", "Compare two bakes, or a fingerprint and a bake, by decoded value");
const Enrol<Fingerprint> fingerprint_command("fingerprint", "Sum a bake up in a small file, to commit in its place");

}  // namespace
}  // namespace riffle::cli
