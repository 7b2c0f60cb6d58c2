#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>
#include <set>

#include "bake/reading.hpp"
#include "core/filters.hpp"
#include "recipe/json.hpp"

// One side of a comparison. Maps, pictures and the columns of tables are all read as planes of values.
namespace riffle::differ {

inline constexpr int fingerprint_format = 1;

/// Gives one layer of one frame, less `datum`.
using CellReader = std::function<Image(int cell, double datum)>;

/// An output's maps, or one picture or column of it.
struct Part {
  std::string name;  // empty for maps
  std::string unit;
  std::vector<std::string> channels;  // none where only `shape` is compared
  int width = 1;
  int height = 1;  // 1 for a column
  int frames = 1;
  int layers = 1;
  Json shape = Json::object();  // whatever else must be equal
  double datum = 0;             // near the values, so that floats keep their millimetres

  // Of a bake.
  std::function<CellReader()> open = {};
  bool reads_in_parallel = false;
  std::function<double(Range values)> default_tolerance = {};

  Json summary = {};  // of a fingerprint

  [[nodiscard]] int planes() const { return layers * static_cast<int>(channels.size()); }
  /// `shape` with the sizes, the channels and the unit.
  [[nodiscard]] Json outline() const;
};

struct Output {
  std::string name;
  /// Throws where a file is missing or damaged.
  std::function<std::vector<Part>()> parts;
};

/// One bake.
struct Subject {
  Json facts;  // what a game reads from the manifest, beyond the outputs
  std::vector<Output> outputs;
  std::set<std::string> ignored = {};  // when its fingerprint was taken
};

struct Job {
  std::string name;  // empty for a bake on its own
  /// Throws where it is missing, failed or incomplete.
  std::function<Subject()> open;
};

/// The jobs of a library or its fingerprint, or a bake as the only one.
std::vector<Job> read_jobs(const std::filesystem::path& path);

/// The parts of an output that is not a map.
std::vector<Part> read_files(const std::filesystem::path& folder, const std::vector<std::string>& files);

/// Half an 8-bit step of the values' range, and at most what is seen in `unit`.
double visible_change(Range values, std::string_view unit);

}  // namespace riffle::differ
