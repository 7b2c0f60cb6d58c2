#include "formats/file.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "core/fail.hpp"
#include "core/machine.hpp"

namespace riffle {
namespace {

std::uintmax_t size_of(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error == std::errc::permission_denied) fail_environment("{}: {}", path.string(), error.message());
  if (error) fail_input("{}: cannot be read: {}; check the path", path.string(), error.message());
  return size;
}

}  // namespace

std::string read_file(const std::filesystem::path& path, double most_bytes) {
  const auto size = static_cast<double>(size_of(path));
  if (size > most_bytes) {
    fail_input("{}: {} is over the limit of {} for this kind of file", path.string(), readable_size(size),
               readable_size(most_bytes));
  }
  require_memory(size, path.string(), "use a smaller file");
  return read_start(path, static_cast<std::size_t>(size));
}

std::string read_start(const std::filesystem::path& path, std::size_t bytes) {
  std::string text(std::min<std::uintmax_t>(bytes, size_of(path)), '\0');
  if (!std::ifstream(path, std::ios::binary).read(text.data(), static_cast<std::streamsize>(text.size()))) {
    fail_environment("{}: cannot be read: {}", path.string(), std::strerror(errno));
  }
  return text;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  file.close();
  if (!file) fail_environment("{}: cannot be written: {}", path.string(), std::strerror(errno));
}

bool has_extension(const std::filesystem::path& path, std::initializer_list<const char*> extensions) {
  return std::ranges::any_of(extensions,
                             [&](const char* one) { return strcasecmp(path.extension().c_str(), one) == 0; });
}

std::string_view without_bom(std::string_view text) { return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text; }

std::string hash_of(std::string_view bytes, std::uint64_t seed) {
  return fmt::format("{:016x}", XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed));
}

}  // namespace riffle
