#include "formats/sequence.hpp"

#include <algorithm>
#include <charconv>

#include "core/fail.hpp"

namespace riffle {

std::map<int, std::filesystem::path> find_sequence(const std::filesystem::path& pattern) {
  constexpr const char* digits = "0123456789";
  const std::string name = pattern.filename().string();
  std::size_t first = name.find('#');
  std::size_t last = name.find_first_not_of('#', first);
  if (const std::size_t houdini = name.find("$F"); houdini != std::string::npos)
    std::tie(first, last) = std::pair(houdini, name.find_first_not_of(digits, houdini + 2));
  if (const std::size_t printf = name.find('%'); printf != std::string::npos) {
    const std::size_t letter = name.find_first_not_of(digits, printf + 1);
    if (letter != std::string::npos && name[letter] == 'd') std::tie(first, last) = std::pair(printf, letter + 1);
  }
  std::error_code error;
  if (first == std::string::npos || exists(pattern, error)) return {};

  const std::string before = name.substr(0, first);
  const std::string after = name.substr(std::min(last, name.size()));
  std::map<int, std::filesystem::path> frames;
  for (const auto& entry : std::filesystem::directory_iterator(pattern.parent_path() / ".", error)) {
    const std::string found = entry.path().filename().string();
    if (found.size() <= before.size() + after.size() || !found.starts_with(before) || !found.ends_with(after)) continue;
    const char* const end = found.data() + found.size() - after.size();
    int frame = 0;
    if (const auto [stop, fault] = std::from_chars(found.data() + before.size(), end, frame);
        stop != end || fault != std::errc())
      continue;
    if (!frames.emplace(frame, found).second)
      fail_input("{}: two files are frame {}; remove one", pattern.string(), frame);
  }
  if (frames.empty()) fail_input("{}: no file has such a name; check the path", pattern.string());
  return frames;
}

}  // namespace riffle
