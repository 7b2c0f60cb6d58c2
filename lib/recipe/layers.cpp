#include "recipe/layers.hpp"

#include <charconv>
#include <nlohmann/json.hpp>

#include "core/fail.hpp"

namespace riffle {
namespace {

void rebase_paths(Json& value, std::string_view key, const std::filesystem::path& folder) {
  if (key == "path" && value.is_string() && !value.get<std::string>().empty()) {
    value =
        std::filesystem::proximate(std::filesystem::absolute(value.get<std::string>()), folder / ".").generic_string();
  } else if (value.is_structured()) {
    for (const auto& item : value.items()) rebase_paths(item.value(), item.key(), folder);
  }
}

}  // namespace

Override::Override(std::string_view assignment, const std::filesystem::path& folder) {
  const std::size_t equals = assignment.find('=');
  if (equals == 0 || equals == std::string_view::npos) fail_input("--set {}: write it as key=value", assignment);
  key = assignment.substr(0, equals);
  const std::string_view text = assignment.substr(equals + 1);
  const bool is_json = text.find_first_of("{[\"") == 0 || Json::accept(text);
  Json parsed = is_json ? parse_json(text, "--set " + key) : Json(text);
  rebase_paths(parsed, key.substr(key.rfind('.') + 1), folder.empty() ? "." : folder);
  value = parsed.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void Override::apply(Json& recipe) const {
  constexpr int deepest = 32;
  if (std::ranges::count(key, '.') > deepest) fail_input("--set: a key has more than {} parts", deepest);
  Json* node = &recipe;
  for (std::size_t start = 0; start <= key.size();) {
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
  node->merge_patch(Json::parse(value));
}

}  // namespace riffle
