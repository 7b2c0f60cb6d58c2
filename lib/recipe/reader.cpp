#include "recipe/reader.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "core/fail.hpp"

namespace riffle {
namespace {

using Holder = Binding::Holder;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  if (std::ranges::is_permutation(a, b)) return 1;
  std::vector<std::size_t> costs(b.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t at = 1; at <= b.size(); ++at) {
      const std::size_t swap = diagonal + (std::tolower(letter) == b[at - 1] ? 0 : 1);
      diagonal = std::exchange(costs[at], std::min({swap, costs[at] + 1, costs[at - 1] + 1}));
    }
  }
  return costs.back();
}

std::string join(const std::string& path, std::string_view key) {
  return path.empty() ? std::string(key) : fmt::format("{}.{}", path, key);
}

/// What a binding takes, for messages, and whether a JSON value has that shape.
struct Shape {
  std::string expected;
  bool fits;
};

Shape shape_of(const Binding& binding, const Json& json) {
  const auto object = [&](const Binding::Object& target) {
    Fields fields;
    target.describe(fields);
    if (fields.type().empty()) {
      const bool wants_path = json.is_string() && std::ranges::count(fields.all(), "path", &Field::key) > 0;
      return Shape{wants_path ? fmt::format(R"({{"path": {}, …}})", excerpt(json)) : "an object", json.is_object()};
    }
    return Shape{fmt::format(R"({{"type": "{}", …}})", fields.type()),
                 json.is_object() && json.value("type", Json()) == fields.type()};
  };
  const auto holder = [&](const Holder& target) {
    if (target.type == Holder::Type::list) return Shape{"a list", json.is_array()};
    if (target.type != Holder::Type::tuple) return Shape{"", true};
    return Shape{fmt::format("a list of {} numbers", target.arity), json.is_array() && json.size() == target.arity};
  };
  return std::visit(
      Overloaded{
          [&](double*) {
            return Shape{"a number", json.is_number()};
          },
          [&](int*) {
            return Shape{"a whole number", json.is_number() && std::trunc(json.get<double>()) == json.get<double>()};
          },
          [&](bool*) {
            return Shape{"true or false", json.is_boolean()};
          },
          [&](std::string*) {
            return Shape{"a string", json.is_string()};
          },
          [&](InputPath*) {
            return Shape{"a file's path", json.is_string() && !json.get<std::string>().empty()};
          },
          [&](const Binding::Choice& choice) {
            return Shape{fmt::format("\"{}\"", fmt::join(choice.names, "\", \"")), json.is_string()};
          },
          object, holder},
      binding.target);
}

class Reader {
 public:
  explicit Reader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  void read(const Json& json, const Binding& binding, const Field& field, const std::string& path) {
    if (const Shape shape = shape_of(binding, json); !shape.fits) return wrong_shape(json, shape.expected, path);
    std::visit(Overloaded{[&](double* number) {
                            if (in_range(json, field, path)) *number = json;
                          },
                          [&](int* number) {
                            if (in_range(json, field, path)) *number = static_cast<int>(json.get<double>());
                          },
                          [&](bool* flag) { *flag = json; },
                          [&](std::string* text) {
                            if (field.words.empty() || find(json, field.words, path)) *text = json;
                          },
                          [&](InputPath* input) { *input = locate(json.get<std::string>()); },
                          [&](const Binding::Choice& choice) {
                            if (const auto index = find(json, choice.names, path)) choice.set(*index);
                          },
                          [&](const Binding::Object& object) { read_object(json, object, path); },
                          [&](const Holder& holder) { read_holder(json, holder, field, path); }},
               binding.target);
  }

  void throw_faults(std::string_view name) const {
    constexpr std::size_t most_shown = 20;
    if (faults_.empty()) return;
    std::vector<std::string> lines;
    for (const auto& [key, message] : std::span(faults_).first(std::min(faults_.size(), most_shown))) {
      lines.push_back(fmt::format("{}: {}{}{}", name, key, key.empty() ? "" : ": ", message));
    }
    if (faults_.size() > most_shown) lines.push_back(fmt::format("and {} more", faults_.size() - most_shown));
    throw Error(Cause::input, fmt::format("{}", fmt::join(lines, "\n")), faults_.front().first);
  }

 private:
  void wrong_shape(const Json& json, std::string_view expected, const std::string& path) {
    faults_.emplace_back(path, fmt::format("{} is not allowed; expected {}", excerpt(json), expected));
  }

  bool in_range(const Json& json, const Field& field, const std::string& path) {
    if (json.get<double>() >= field.low && json.get<double>() <= field.high) return true;
    faults_.emplace_back(path, fmt::format("{} is out of range; give {} to {}{}{}", excerpt(json), field.low,
                                           field.high, field.unit_name.empty() ? "" : " ", field.unit_name));
    return false;
  }

  std::optional<std::size_t> find(const Json& json, std::span<const std::string_view> words, const std::string& path) {
    const auto& word = json.get_ref<const std::string&>();
    if (const auto found = std::ranges::find(words, word); found != words.end()) return found - words.begin();
    faults_.emplace_back(path, fmt::format("{} is not known; {}", excerpt(json), suggest(word, words)));
    return std::nullopt;
  }

  [[nodiscard]] InputPath locate(const std::filesystem::path& written) const {
    const std::filesystem::path shown =
        written.is_absolute() ? std::filesystem::proximate(written, std::filesystem::absolute(folder_ / ".")) : written;
    return {folder_ / written, shown.generic_string()};
  }

  void read_object(const Json& json, const Binding::Object& object, const std::string& path) {
    const std::size_t faults_before = faults_.size();
    Fields fields;
    object.describe(fields);
    std::vector<std::string_view> keys;
    for (const Field& field : fields.all()) keys.push_back(field.key);
    for (const auto& item : json.items()) {
      if (std::ranges::find(keys, item.key()) != keys.end()) continue;
      faults_.emplace_back(join(path, item.key()), "unknown key; " + suggest(item.key(), keys));
    }
    for (const Field& field : fields.all()) {
      const auto found = json.find(field.key);
      if (found != json.end() && !found->is_null()) {
        read(*found, field.value, field, join(path, field.key));
      } else if (field.is_required) {
        faults_.emplace_back(join(path, field.key), fmt::format("missing, and required. {}", field.help));
      }
    }
    if (faults_.size() > faults_before) return;
    Fields filled;
    object.describe(filled);
    for (const std::string& rule : filled.broken()) faults_.emplace_back(path, rule);
  }

  void read_holder(const Json& json, const Holder& holder, const Field& field, const std::string& path) {
    if (holder.type == Holder::Type::optional) {
      holder.become(1);
      return read(json, holder.child(0), field, path);
    }
    if (holder.type == Holder::Type::variant) {
      std::vector<std::string> expected;
      for (std::size_t index = 0; index < holder.arity; ++index) {
        holder.become(index);
        const Shape shape = shape_of(holder.child(0), json);
        if (shape.fits) return read(json, holder.child(0), field, path);
        expected.push_back(shape.expected);
      }
      return wrong_shape(json, fmt::format("{}", fmt::join(expected, " or ")), path);
    }
    if (json.size() > field.most_items) {
      faults_.emplace_back(path, fmt::format("{} items are too many; the limit is {}", json.size(), field.most_items));
      return;
    }
    holder.become(json.size());
    for (std::size_t index = 0; index < json.size(); ++index) {
      read(json[index], holder.child(index), field, join(path, std::to_string(index)));
    }
  }

  std::filesystem::path folder_;
  std::vector<std::pair<std::string, std::string>> faults_;  // key and message
};

}  // namespace

void read_settings(const Json& json, const Binding& settings, std::string_view name,
                   const std::filesystem::path& folder) {
  Reader reader(folder);
  reader.read(json, settings, {}, "");
  reader.throw_faults(name);
}

Json write_settings(const Binding& settings) {
  const auto object = [](const Binding::Object& target) {
    Fields fields;
    target.describe(fields);
    Json json = Json::object();
    for (const Field& field : fields.all()) {
      if (Json value = write_settings(field.value); !value.is_null()) json[std::string(field.key)] = std::move(value);
    }
    return json;
  };
  const auto holder = [](const Holder& target) {
    if (target.type == Holder::Type::optional && target.state() == 0) return Json();
    if (target.type == Holder::Type::optional || target.type == Holder::Type::variant)
      return write_settings(target.child(0));
    Json json = Json::array();
    for (std::size_t index = 0; index < target.state(); ++index) json.push_back(write_settings(target.child(index)));
    return json;
  };
  return std::visit(
      Overloaded{[](auto* value) { return Json(*value); }, [](InputPath* input) { return Json(input->shown); },
                 [](const Binding::Choice& choice) { return Json(choice.names[choice.get()]); }, object, holder},
      settings.target);
}

std::string suggest(std::string_view word, std::span<const std::string_view> candidates) {
  word = word.substr(0, 64);
  const auto nearest = std::ranges::min_element(candidates, {}, [&](auto other) { return edit_distance(word, other); });
  if (nearest != candidates.end() && edit_distance(word, *nearest) <= 1 + word.size() / 4) {
    return fmt::format("did you mean \"{}\"?", *nearest);
  }
  return fmt::format("the choices are {}", fmt::join(candidates, ", "));
}

}  // namespace riffle
