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

/// Builds a document from the parser's events in linear time. The library's own builders search a list after each
/// object in it, or an object for each of its keys.
class Builder final : public nlohmann::json_sax<Json> {
 public:
  explicit Builder(std::string_view name) : name_(name), open_(1) {}

  Json take() { return std::move(open_.front().values.at(0)); }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool end_array() override { return add(std::move(close().values)); }

  bool key(string_t& key) override {
    constexpr std::size_t most_keys = 10'000;
    Level& level = open_.back();
    if (!level.seen.insert(key).second)
      fail_input("{}: the key {} appears twice in one object; keep one", name_, excerpt(key));
    if (level.seen.size() > most_keys) fail_input("{}: an object has more than {} keys", name_, most_keys);
    level.keys.push_back(std::move(key));
    return true;
  }

  bool end_object() override {
    Level level = close();
    Json::object_t members;
    members.reserve(level.keys.size());
    for (std::size_t at = 0; at < level.keys.size(); ++at)
      members.emplace_back(std::move(level.keys[at]), std::move(level.values[at]));
    return add(std::move(members));
  }

  bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const Json::exception& error) override {
    const std::string_view reason = error.what();
    fail_input("{}: not valid JSON in UTF-8: {:.300}", name_, reason.substr(reason.find("] ") + 2));
  }

 private:
  struct Level {
    Json::array_t values;
    std::vector<std::string> keys;
    std::set<std::string> seen;
  };

  bool add(Json value) {
    open_.back().values.push_back(std::move(value));
    return true;
  }

  bool open() {
    constexpr std::size_t deepest = 32;
    if (open_.size() > deepest) fail_input("{}: the JSON is nested more than {} deep", name_, deepest);
    open_.emplace_back();
    return true;
  }

  Level close() {
    Level level = std::move(open_.back());
    open_.pop_back();
    return level;
  }

  std::string_view name_;
  std::vector<Level> open_;
};

}  // namespace

Json parse_json(std::string_view text, std::string_view name) {
  Builder builder(name);
  Json::sax_parse(text, &builder, Json::input_format_t::json, true, true);
  return builder.take();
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
