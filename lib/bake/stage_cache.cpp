// An entry is the result, followed by a hash of its maker, its key and itself.
#include "bake/stage_cache.hpp"

#include <fstream>

#include "core/fail.hpp"
#include "formats/file.hpp"

namespace riffle {

namespace fs = std::filesystem;

StageCache::StageCache(fs::path folder, fs::path scratch, std::string maker, bool is_stale)
    : folder_(std::move(folder)), scratch_(std::move(scratch)), maker_(std::move(maker)), is_stale_(is_stale) {}

std::string StageCache::seal(std::string_view key, std::string_view bytes) const {
  return hash_of(maker_ + hash_of(key) + hash_of(bytes));
}

std::optional<std::string> StageCache::fetch(std::string_view stage, std::string_view key) const {
  const fs::path file = folder_ / fmt::format("{}.stage", stage);
  if (is_stale_ || !fs::is_regular_file(fs::symlink_status(file))) return std::nullopt;
  // One opening gives the size and the bytes, since another shard may replace the file meanwhile.
  std::ifstream stream(file, std::ios::binary | std::ios::ate);
  std::string entry(std::max<std::streamoff>(stream.tellg(), 0), '\0');
  stream.seekg(0).read(entry.data(), static_cast<std::streamsize>(entry.size()));
  const std::size_t size = entry.size() - std::min(entry.size(), seal("", "").size());
  if (entry.substr(size) != seal(key, std::string_view(entry).substr(0, size))) return std::nullopt;
  entry.resize(size);
  return entry;
}

void StageCache::store(std::string_view stage, std::string_view key, std::string_view bytes) const {
  if (!is_on()) return;
  const fs::path scratch = scratch_ / ".stage";
  std::error_code error;
  if (std::ofstream(scratch, std::ios::binary) << bytes << seal(key, bytes) << std::flush)
    fs::rename(scratch, folder_ / fmt::format("{}.stage", stage), error);
  fs::remove(scratch, error);
}

}  // namespace riffle
