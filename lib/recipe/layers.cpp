#include "recipe/layers.hpp"

#include <charconv>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/fail.hpp"

namespace riffle {
namespace {

namespace fs = std::filesystem;

/// With N for each item's number.
std::string joined(std::string key, const std::string& more) {
  std::istringstream parts(more);
  for (std::string part; std::getline(parts, part, '.');)
    key += (key.empty() ? "" : ".") + (part.find_first_not_of("0123456789") == std::string::npos ? "N" : part);
  return key;
}

void find_paths(const Json& schema, const std::string& key, PathKeys& found) {
  if (schema.contains("minLength")) found.insert(key);
  if (schema.contains("items")) find_paths(schema["items"], joined(key, "0"), found);
  if (schema.contains("anyOf")) {
    for (const Json& option : schema["anyOf"]) find_paths(option, key, found);
  }
  if (schema.contains("properties")) {
    for (const auto& item : schema["properties"].items()) find_paths(item.value(), joined(key, item.key()), found);
  }
}

void rebase_paths(Json& value, const std::string& key, const IsPath& is_path, const fs::path& from,
                  const fs::path& to) {
  if (value.is_structured()) {
    for (const auto& item : value.items()) rebase_paths(item.value(), joined(key, item.key()), is_path, from, to);
  } else if (value.is_string() && is_path(key, value)) {
    if (const fs::path path = value.get<std::string>(); !path.empty() && (path.is_absolute() || from != to))
      value = fs::proximate(fs::absolute(from / path), fs::absolute(to / ".")).generic_string();
  }
}

/// JSON, or a bare word, or a list of those: a shell takes the quotes out of ["flow","foam"].
Json parse_value(std::string_view text, const std::string& name) {
  if (text.starts_with('[') && text.find_first_of("[]{\"", 1) == text.size() - 1 && text.ends_with(']') &&
      !Json::accept(text)) {
    Json list = Json::array();
    std::istringstream items(std::string(text.substr(1, text.size() - 2)));
    for (std::string item; std::getline(items >> std::ws, item, ',');) list.push_back(parse_value(item, name));
    return list;
  }
  return text.find_first_of("{[\"") == 0 || Json::accept(text) ? parse_json(text, name) : Json(text);
}

}  // namespace

PathKeys path_keys_of(const Json& schema) {
  PathKeys keys;
  find_paths(schema, "", keys);
  return keys;
}

Layer::Layer(std::string key, Json value, fs::path folder)
    : key(std::move(key)), value(std::make_shared<const Json>(std::move(value))), folder(std::move(folder)) {}

Layer::Layer(std::string_view assignment) : folder(".") {
  const std::size_t equals = assignment.find('=');
  if (equals == 0 || equals == std::string_view::npos) fail_input("--set {}: write it as key=value", assignment);
  key = assignment.substr(0, equals);
  value = std::make_shared<const Json>(parse_value(assignment.substr(equals + 1), "--set " + key));
}

Layer Layer::rebased(const IsPath& is_path, const fs::path& to) const {
  Json moved = *value;
  rebase_paths(moved, joined("", key), is_path, folder, to);
  return {key, std::move(moved), to};
}

void Layer::apply(Json& recipe) const {
  constexpr int deepest = 32;
  if (std::ranges::count(key, '.') > deepest) fail_input("--set: a key has more than {} parts", deepest);
  Json* node = &recipe;
  for (std::size_t start = 0; !key.empty() && start <= key.size();) {
    const std::size_t end = std::min(key.find('.', start), key.size());
    const std::string part = key.substr(start, end - start);
    std::size_t index = 0;
    const bool is_index = !part.empty() && std::from_chars(part.data(), part.data() + part.size(), index).ptr ==
                                               part.data() + part.size();
    if (is_index && !node->is_object()) {
      if (!node->is_array()) *node = Json::array();
      if (index > node->size()) {
        fail_key(key, "--set names item {} of a list that has {}; items count from 0", part, node->size());
      }
      node = &(*node)[index];
    } else {
      if (node->is_array()) fail_key(key, "--set needs an item's number in place of \"{}\"", part);
      if (!node->is_object()) *node = Json::object();
      node = &(*node)[part];
    }
    start = end + 1;
  }
  node->merge_patch(*value);
}

}  // namespace riffle
