// Each file is noted as [name, bytes, hash, trace]. The trace is its inode and the time of its last change, which no
// program can set; while that stays the same, so does the content, and the file need not be read.
#include "bake/receipt.hpp"

#include <sys/stat.h>
#include <xxhash.h>

#include <fstream>
#include <set>

#include "bake/manifest.hpp"
#include "bake/stage_cache.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"

namespace riffle {
namespace {

namespace fs = std::filesystem;
using Time = std::chrono::system_clock::time_point;

enum Column { name_column, bytes_column, hash_column, trace_column };

Time time_of(timespec time) { return Time(std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec)); }

struct Status {
  std::uintmax_t bytes = 0;
  Time changed;
  std::string trace;  // empty where the file system keeps only whole seconds
};

Status status_of(const fs::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0 || status.st_ctim.tv_nsec == 0) return {std::uintmax_t(status.st_size), {}, {}};
  const Time changed = time_of(status.st_ctim);
  return {std::uintmax_t(status.st_size), changed,
          fmt::format("{:x}.{:x}.{:x}", status.st_ino, changed.time_since_epoch().count(),
                      time_of(status.st_mtim).time_since_epoch().count())};
}

Json note_files(const fs::path& folder, const std::vector<std::string>& names, Time since) {
  std::vector<Status> statuses(names.size());
  std::vector<std::string> hashes(names.size());
  parallel_for(static_cast<int>(names.size()), [&](int index) {
    statuses[index] = status_of(folder / names[index]);
    hashes[index] = hash_of_file(folder / names[index]);
  });
  // File times move in ticks of this clock, so a file of the present tick could change again and keep its time.
  timespec tick{};
  clock_gettime(CLOCK_REALTIME_COARSE, &tick);
  Json notes = Json::array();
  for (std::size_t index = 0; index < names.size(); ++index) {
    const auto& [bytes, changed, trace] = statuses[index];
    const bool is_unsure = changed > since && changed <= std::chrono::system_clock::now();
    notes.push_back(
        {names[index], bytes, is_unsure ? "" : hashes[index], is_unsure || changed >= time_of(tick) ? "" : trace});
  }
  return notes;
}

std::vector<std::string> unchanged(const fs::path& folder, const Json& notes) {
  std::vector<std::string> names(notes.size());
  parallel_for(static_cast<int>(notes.size()), [&](int index) {
    const Json& note = notes[index];
    const fs::path file = folder / note[name_column].get<std::string>();
    const Status now = status_of(file);
    if (note[bytes_column] != now.bytes || note[hash_column].get<std::string>().empty()) return;
    if ((!now.trace.empty() && note[trace_column] == now.trace) || note[hash_column] == hash_of_file(file))
      names[index] = note[name_column];
  });
  std::erase(names, "");
  return names;
}

std::string stage_of(Shard shard) { return fmt::format("receipt-{}-of-{}", shard.index + 1, shard.count); }

constexpr const char* receipt_format = "1";

}  // namespace

Receipt::Receipt(const Demand& demand, const std::vector<fs::path>& inputs, Time since) {
  std::vector<std::string> names(inputs.size());
  // Relative, so that a project can move with its bakes.
  std::ranges::transform(inputs, names.begin(), [&](const fs::path& input) {
    const fs::path relative = input.lexically_relative(demand.folder);
    return (demand.folder / relative == input ? relative : fs::absolute(input)).string();
  });
  json_ = {{"key", demand.key}, {"inputs", note_files(demand.folder, names, since)}};
}

std::optional<Receipt> Receipt::read(const fs::path& folder, Shard shard) {
  const auto bytes = StageCache(folder / ".riffle", {}, receipt_format, false).fetch(stage_of(shard), "");
  if (!bytes) return std::nullopt;
  // CBOR, because a path need not be UTF-8.
  Receipt receipt(Json::from_cbor(*bytes));
  if (!std::ranges::all_of(receipt.files(), is_plain_name)) return std::nullopt;
  return receipt;
}

std::vector<Shard> Receipt::list(const fs::path& folder) {
  std::vector<Shard> shards;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / ".riffle", absent)) {
    Shard shard;
    if (std::sscanf(entry.path().filename().c_str(), "receipt-%5d-of-%5d", &shard.index, &shard.count) == 2)
      shards.push_back({shard.index - 1, shard.count});
  }
  return shards;
}

void Receipt::save(const fs::path& folder, const fs::path& scratch, Shard shard, const std::vector<std::string>& files,
                   Json details) {
  json_["files"] = note_files(folder, files, Time::max());
  json_["details"] = std::move(details);
  std::string bytes;
  Json::to_cbor(json_, bytes);
  StageCache(folder / ".riffle", scratch, receipt_format, false).store(stage_of(shard), "", bytes);
}

bool Receipt::answers(const Demand& demand) const {
  const Json& inputs = json_.at("inputs");
  return json_.at("key") == demand.key && unchanged(demand.folder, inputs).size() == inputs.size();
}

std::vector<fs::path> Receipt::inputs(const Demand& demand) const {
  std::vector<fs::path> paths = demand.sources;
  for (const Json& note : json_.at("inputs")) paths.push_back(demand.folder / note[name_column].get<std::string>());
  return paths;
}

std::vector<std::string> Receipt::files() const {
  std::vector<std::string> names;
  for (const Json& note : json_.at("files")) names.push_back(note[name_column]);
  return names;
}

std::vector<std::string> Receipt::intact_files(const fs::path& folder) const {
  return unchanged(folder, json_.at("files"));
}

bool Receipt::is_intact(const fs::path& folder) const {
  std::error_code absent;
  return intact_files(folder).size() == json_.at("files").size() &&
         std::ranges::all_of(details().value("beside", std::vector<std::string>()),
                             [&](const std::string& file) { return fs::exists(folder / file, absent); });
}

BakeResult Receipt::result(const Demand& demand, Outcome outcome) const {
  BakeResult result;
  for (const Json& note : json_.at("files")) {
    if (note[name_column] != manifest_name) result.files.push_back({note[name_column], note[bytes_column]});
  }
  const Json report = details().value("report", Json::object());
  result.report = format_json(report);
  result.notes = report.value("notes", result.notes);
  result.outcome = outcome;
  result.inputs = inputs(demand);
  return result;
}

std::optional<Receipt> find_receipt(const fs::path& folder, const Demand& demand, Shard shard) {
  std::optional<Receipt> receipt = Receipt::read(folder, shard);
  return receipt && receipt->answers(demand) && receipt->is_intact(folder) ? receipt : std::nullopt;
}

std::string hash_of_file(const fs::path& file) {
  std::error_code absent;
  if (!fs::is_regular_file(file, absent)) return {};
  std::ifstream stream(file, std::ios::binary);
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  XXH3_64bits_reset(state.get());
  std::array<char, 65536> piece;
  while (stream.read(piece.data(), piece.size()).gcount() > 0)
    XXH3_64bits_update(state.get(), piece.data(), stream.gcount());
  return stream.eof() ? fmt::format("{:016x}", XXH3_64bits_digest(state.get())) : "";
}

const std::string& build_hash() {
  static const std::string hash = [] {
    const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
    std::set<std::string> modules;
    for (const fs::path& place : {folder, folder.parent_path() / "lib/riffle"}) {
      for (const char* module : {"libriffle_images.so", "libriffle_volumes.so"})
        modules.insert(hash_of_file(place / module));
    }
    std::string all = hash_of_file("/proc/self/exe");
    for (const std::string& module : modules) all += module;
    return hash_of(all);
  }();
  return hash;
}

}  // namespace riffle
