// An entry is the result, followed by a hash of its maker, its key and itself.
#include "bake/stage_cache.hpp"

#include <fstream>

#include "core/fail.hpp"
#include "formats/file.hpp"

namespace riffle {

namespace fs = std::filesystem;

StageCache::StageCache(fs::path folder, std::string maker, bool is_stale)
    : folder_(std::move(folder)), maker_(std::move(maker)), is_stale_(is_stale) {}

std::string StageCache::seal(std::string_view key, std::string_view bytes) const {
  return hash_of(maker_ + hash_of(key) + hash_of(bytes));
}

std::optional<std::string> StageCache::fetch(std::string_view stage, std::string_view key) const {
  const fs::path file = folder_ / fmt::format("{}.stage", stage);
  if (is_stale_ || !fs::is_regular_file(fs::symlink_status(file))) return std::nullopt;
  std::string entry = read_file(file);
  const std::size_t size = entry.size() - std::min(entry.size(), seal("", "").size());
  if (entry.substr(size) != seal(key, std::string_view(entry).substr(0, size))) return std::nullopt;
  entry.resize(size);
  return entry;
}

void StageCache::store(std::string_view stage, std::string_view key, std::string_view bytes) const {
  if (!is_on()) return;
  const fs::path file = folder_ / fmt::format("{}.stage", stage);
  fs::remove_all(file);
  if (!(std::ofstream(file, std::ios::binary) << bytes << seal(key, bytes) << std::flush)) fs::remove(file);
}

const std::string& build_hash() {
  static const std::string hash = hash_of(read_file("/proc/self/exe"));
  return hash;
}

}  // namespace riffle
