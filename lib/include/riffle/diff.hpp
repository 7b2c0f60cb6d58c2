#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <riffle/error.hpp>
#include <set>
#include <string>
#include <vector>

namespace riffle {

struct DiffOptions {
  /// By `output`, or by `job/output` in a library, and in that output's unit.
  std::map<std::string, double> tolerances;
  std::set<std::string> ignored;  // named likewise
  bool pictures = false;          // for `html_report`
  int threads = 0;
};

/// How far an output's values lie apart, and where they do most.
struct Deviation {
  std::string part;  // a file or a column, where the output has several
  std::string unit;
  double max_error = 0;
  double rms_error = 0;
  double tolerance = 0;
  bool is_identical = true;
  bool is_estimate = false;  // from a fingerprint: the true error is at least `max_error`
  std::string place;         // of the largest error, in words
  double a = 0;              // the values there
  double b = 0;
  std::vector<std::string> pictures;  // PNG files of both sides, and a heat map
};

struct OutputDiff {
  std::string job;  // empty outside a library
  std::string output;
  std::vector<std::string> faults;  // what no tolerance excuses
  std::optional<Deviation> deviation;

  [[nodiscard]] std::string name() const { return job.empty() ? output : job + "/" + output; }
  [[nodiscard]] bool passed() const {
    return faults.empty() && (!deviation || deviation->max_error <= deviation->tolerance);
  }
};

struct Diff {
  std::string a;
  std::string b;
  std::vector<OutputDiff> outputs;  // the manifest counts as one

  [[nodiscard]] int failures() const;
};

/// Compares two bakes, libraries or fingerprints by decoded value. Default tolerances are taken from `a`.
Diff diff(const std::filesystem::path& a, const std::filesystem::path& b, const DiffOptions& options = {});

std::string text_report(const Diff& diff);
std::string json_report(const Diff& diff);
std::string junit_report(const Diff& diff);
std::string html_report(const Diff& diff);

struct FingerprintOptions {
  int blocks = 16;  // along a map's longer side; an animation gets half as many
  std::set<std::string> ignored;
  int threads = 0;
};

/// Block statistics of a bake or a library, as JSON, which `diff` takes in its place.
std::string fingerprint(const std::filesystem::path& folder, const FingerprintOptions& options = {});

}  // namespace riffle
