#include "support/workspace.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <nlohmann/json.hpp>

#include "bake/baked.hpp"
#include "bake/manifest.hpp"
#include "formats/file.hpp"

namespace riffle::test {
namespace fs = std::filesystem;

fs::path source_folder() { return RIFFLE_SOURCE; }

fs::path public_data(const std::string& name) {
  fs::path path = source_folder().parent_path() / "shared" / "data" / name;
  if (fs::exists(path)) return path;
  fmt::print("SKIPPED: {} is absent\n", path.string());
  return {};
}

Workspace::Workspace() {
  std::string name = fs::temp_directory_path() / "riffle-test-XXXXXX";
  REQUIRE(mkdtemp(name.data()) != nullptr);
  root_ = name;
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

void Workspace::write(const std::string& name, std::string_view text) const {
  fs::create_directories((root_ / name).parent_path());
  write_file(root_ / name, text);
}

std::string Workspace::read(const std::string& name) const { return read_file(root_ / name); }

Run Workspace::run(const std::string& command) const {
  const int status = std::system(fmt::format("cd '{}' && export PATH='{}':\"$PATH\" && ({}\n) >.stdout 2>.stderr",
                                             root_.string(), fs::path(RIFFLE_PROGRAM).parent_path().string(), command)
                                     .c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".stdout"), read(".stderr")};
}

std::string Workspace::ok(const std::string& command) const {
  const Run result = run(command);
  INFO(command, "\n", result.out, result.err);
  REQUIRE(result.status == 0);
  return result.out;
}

void Workspace::refuses(const std::string& command, const std::vector<std::string>& words, int status) const {
  const Run result = run(command);
  INFO(command, "\n", result.out, result.err);
  CHECK(result.status == status);
  const std::string& said = status == 1 ? result.out : result.err;
  for (const std::string& word : words) CHECK_MESSAGE(said.find(word) != std::string::npos, word);
}

void Workspace::bake(const std::string& recipe, const std::string& folder, const std::string& options) const {
  write("recipe.json", recipe);
  ok(fmt::format("riffle bake recipe.json -o {} {}", folder, options));
}

std::vector<Image> Workspace::frames(const std::string& output, const std::string& folder, double datum) const {
  BakedImage baked(root_ / folder, read_manifest(root_ / folder).at("outputs").at(output));
  std::vector<Image> cells(baked.layout().cells);
  for (int cell = 0; cell < baked.layout().cells; ++cell) cells[cell] = baked.cell(cell, datum);
  return cells;
}

Image Workspace::image(const std::string& output, const std::string& folder, double datum) const {
  return std::move(frames(output, folder, datum).front());
}

double Workspace::number(const std::string& pointer, const std::string& folder) const {
  return read_manifest(root_ / folder).at(Json::json_pointer(pointer));
}

std::string Workspace::json(const std::string& pointer, const std::string& folder) const {
  return read_manifest(root_ / folder).at(Json::json_pointer(pointer)).dump();
}

std::map<std::string, std::string> Workspace::snapshot(const std::string& folder) const {
  std::map<std::string, std::string> hashes;
  for (const fs::directory_entry& entry : fs::directory_iterator(root_ / folder)) {
    if (entry.is_regular_file()) hashes[entry.path().filename()] = hash_of(read_file(entry.path()));
  }
  return hashes;
}

void Workspace::require_same_bytes(const std::string& recipe) const {
  bake(recipe, "one", "--threads 1");
  for (const char* options : {"--threads 2", "--threads 7", "--no-avx512"}) {
    bake(recipe, "other", std::string("--force ") + options);
    const auto other = snapshot("other");
    for (const auto& file : snapshot("one"))
      CHECK_MESSAGE(file.second == other.at(file.first), file.first, " with ", std::string(options));
  }
}

namespace {

template <class Term>
double average(const Plane& plane, const Term& term) {
  double sum = 0;
  for (int y = 0; y < plane.height(); ++y) {
    for (int x = 0; x < plane.width(); ++x) sum += term(plane(x, y));
  }
  return sum / plane.width() / plane.height();
}

}  // namespace

double mean_of(const Plane& plane) {
  return average(plane, [](double value) { return value; });
}

double rms_of(const Plane& plane) {
  return std::sqrt(average(plane, [](double value) { return value * value; }));
}

float largest_difference(const Plane& a, const Plane& b) {
  REQUIRE((a.width() == b.width() && a.height() == b.height()));
  float largest = 0;
  for (int y = 0; y < a.height(); ++y) {
    for (int x = 0; x < a.width(); ++x) {
      const float difference = std::abs(a(x, y) - b(x, y));
      largest = std::isnan(difference) ? INFINITY : std::max(largest, difference);
    }
  }
  return largest;
}

float largest_difference(const Image& a, const Image& b) {
  REQUIRE(a.size() == b.size());
  float largest = 0;
  for (std::size_t channel = 0; channel < a.size(); ++channel)
    largest = std::max(largest, largest_difference(a[channel], b[channel]));
  return largest;
}

}  // namespace riffle::test
