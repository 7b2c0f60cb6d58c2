#include "recipe/json.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "core/fail.hpp"

namespace riffle {
namespace {

std::string one_line(const Json& value) {
  if (!value.is_structured()) return value.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::string text;
  for (const auto& item : value.items()) {
    text +=
        (text.empty() ? "" : ", ") + (value.is_object() ? one_line(item.key()) + ": " : "") + one_line(item.value());
  }
  return value.is_object() ? "{" + text + "}" : "[" + text + "]";
}

void indent(const Json& value, std::size_t depth, std::string& text) {
  constexpr std::size_t longest_line = 100;
  if (!value.is_structured() || value.size() < longest_line / 3) {
    const std::string line = one_line(value);
    if (!value.is_structured() || (depth > 0 && line.size() + 2 * depth <= longest_line)) {
      text += line;
      return;
    }
  }
  text += value.is_object() ? '{' : '[';
  const char* separator = "\n";
  for (const auto& item : value.items()) {
    text += std::exchange(separator, ",\n") + std::string(2 * depth + 2, ' ');
    if (value.is_object()) text += one_line(item.key()) + ": ";
    indent(item.value(), depth + 1, text);
  }
  text += "\n" + std::string(2 * depth, ' ') + (value.is_object() ? '}' : ']');
}

}  // namespace

Json parse_json(std::string_view text, std::string_view name) {
  constexpr int deepest = 32;
  constexpr std::size_t most_keys = 10'000;
  std::vector<std::set<std::string>> keys;
  const auto inspect = [&](int depth, Json::parse_event_t event, Json& parsed) {
    if (depth > deepest) fail_input("{}: the JSON is nested more than {} deep", name, deepest);
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event != Json::parse_event_t::key) return true;
    if (!keys.back().insert(parsed.get<std::string>()).second) {
      fail_input("{}: the key {} appears twice in one object; keep one", name, excerpt(parsed));
    }
    if (keys.back().size() > most_keys) fail_input("{}: an object has more than {} keys", name, most_keys);
    return true;
  };
  try {
    return Json::parse(text, inspect, true, true);
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    fail_input("{}: not valid JSON in UTF-8: {:.300}", name, reason.substr(reason.find("] ") + 2));
  }
}

std::string format_json(const Json& value) {
  std::string text;
  indent(value, 0, text);
  return text + "\n";
}

std::string excerpt(const Json& value) {
  constexpr std::size_t longest = 80;
  const std::string text = one_line(value);
  return text.size() > longest ? text.substr(0, longest) + "…" : text;
}

double rounded(double value, int digits) { return std::strtod(fmt::format("{:.{}g}", value, digits).c_str(), nullptr); }

}  // namespace riffle
