#include "bake/engines/text_template.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "core/embedded.hpp"

namespace riffle {
namespace {

const EmbeddedFile* find_file(std::string_view stem) {
  const std::span files = embedded_engine_files();
  const auto file = std::ranges::find(files, stem, &EmbeddedFile::name);
  return file == files.end() ? nullptr : &*file;
}

std::string with_includes(std::string_view text, std::set<const EmbeddedFile*>& seen) {
  constexpr std::string_view opening = "\n#include \"";
  std::string whole;
  for (std::size_t at = 0; (at = text.find(opening)) != std::string_view::npos;) {
    const std::size_t name = at + opening.size();
    const std::size_t end = text.find('\n', name);
    const EmbeddedFile* file = find_file(text.substr(name, text.find('.', name) - name));
    whole += text.substr(0, file == nullptr ? end : at);
    if (file != nullptr && seen.insert(file).second) whole += "\n" + with_includes(file->bytes, seen);
    text.remove_prefix(end);
  }
  return whole.append(text);
}

void fill(std::string_view text, const Json& values, std::string& filled) {
  for (std::size_t open = 0; (open = text.find("{{")) != std::string_view::npos;) {
    filled += text.substr(0, open);
    const std::size_t close = text.find("}}", open);
    const std::string tag(text.substr(open + 2, close - open - 2));
    text.remove_prefix(close + 2);
    if (!tag.starts_with('#')) {
      const Json& value = values.at(tag);
      filled += value.is_string() ? value.get<std::string>() : value.dump();
      continue;
    }
    // A section's tags may have lines of their own, which are dropped.
    const bool is_on_own_line = text.starts_with('\n');
    const std::string ending = "{{/" + tag.substr(1) + (is_on_own_line ? "}}\n" : "}}");
    text.remove_prefix(is_on_own_line ? 1 : 0);
    const std::string_view section = text.substr(0, text.find(ending));
    text.remove_prefix(section.size() + ending.size());
    const Json value = values.value(tag.substr(1), Json(false));
    Json outer = values;
    if (value.is_array()) outer.erase(tag.substr(1));
    for (const Json& item : value.is_array() ? value : Json::array({value})) {
      if (item == false) continue;
      Json inner = outer;
      if (item.is_object()) inner.update(item);
      fill(section, inner, filled);
    }
  }
  filled += text;
}

}  // namespace

std::string fill_template(std::string_view stem, const Json& values) {
  std::set<const EmbeddedFile*> seen;
  std::string filled;
  fill(with_includes(find_file(stem)->bytes, seen), values, filled);
  return filled;
}

}  // namespace riffle
