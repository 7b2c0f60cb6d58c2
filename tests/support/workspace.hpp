#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/grid.hpp"

namespace riffle::test {

std::filesystem::path source_folder();

/// A file of the public data beside the checkout. Where that is absent, this marks the test as skipped and returns an
/// empty path.
std::filesystem::path public_data(const std::string& name);

struct Run {
  int status;
  std::string out;
  std::string err;
};

/// A scratch folder in which the program is run as a user would run it.
class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  std::filesystem::path operator/(const std::string& name) const { return root_ / name; }
  void write(const std::string& name, std::string_view text) const;
  [[nodiscard]] std::string read(const std::string& name) const;

  /// A shell command, with `riffle` on its path.
  [[nodiscard]] Run run(const std::string& command) const;
  /// The same, and it must succeed. Returns what it printed.
  std::string ok(const std::string& command) const;
  /// The command must exit with `status`, and name each of `words`: on stdout for status 1, or else on stderr.
  void refuses(const std::string& command, const std::vector<std::string>& words, int status = 2) const;

  /// Writes `recipe` and bakes it into `folder`; that must succeed.
  void bake(const std::string& recipe, const std::string& folder = "out", const std::string& options = "") const;

  /// Every frame and layer of an output, decoded. Row 0 is south.
  [[nodiscard]] std::vector<Image> frames(const std::string& output, const std::string& folder = "out",
                                          double datum = 0) const;
  [[nodiscard]] Image image(const std::string& output, const std::string& folder = "out", double datum = 0) const;
  /// A number in the manifest, by JSON pointer.
  [[nodiscard]] double number(const std::string& pointer, const std::string& folder = "out") const;
  /// Any value in the manifest, as JSON text.
  [[nodiscard]] std::string json(const std::string& pointer, const std::string& folder = "out") const;
  /// A hash of each file's bytes, `.riffle` aside.
  [[nodiscard]] std::map<std::string, std::string> snapshot(const std::string& folder = "out") const;

  /// The recipe must give the same bytes at 1, 2 and 7 threads, and without AVX-512.
  void require_same_bytes(const std::string& recipe) const;

 private:
  std::filesystem::path root_;
};

double mean_of(const Plane& plane);
double rms_of(const Plane& plane);
float largest_difference(const Plane& a, const Plane& b);
float largest_difference(const Image& a, const Image& b);

}  // namespace riffle::test
