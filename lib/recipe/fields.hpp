#pragma once

#include <array>
#include <deque>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

// A settings struct has default initialisers and a `describe(Fields&)` that names each member once. The reader, the
// resolved recipe, the JSON Schema and the reference page all walk that description.
namespace riffle {

inline constexpr double farthest = 1e9;  // m; the bound on a map coordinate
inline constexpr double highest = 1e6;   // m; on an elevation

/// A file that a recipe names.
struct InputPath {
  std::filesystem::path file;  // to open
  std::string shown;           // relative to the recipe
};

class Fields;

/// A value of any supported type, with that type erased.
struct Binding {
  struct Choice {
    std::vector<std::string_view> names;
    std::function<std::size_t()> get;
    std::function<void(std::size_t)> set;
  };
  struct Object {
    std::function<void(Fields&)> describe;
  };
  /// `state` is a list's length, 1 for a present optional, or a variant's index. `child` binds what it holds.
  struct Holder {
    enum class Type { tuple, list, optional, variant };
    Type type;
    std::size_t arity;  // of a tuple or a variant
    std::function<std::size_t()> state;
    std::function<void(std::size_t)> become;
    std::function<Binding(std::size_t)> child;
  };

  std::variant<double*, int*, bool*, std::string*, InputPath*, Choice, Object, Holder> target;
};

struct Field {
  std::string_view key;
  Binding value;
  std::string_view help;
  std::string_view unit_name;
  double low = -std::numeric_limits<double>::infinity();  // bounds apply to every number inside the value
  double high = std::numeric_limits<double>::infinity();
  std::size_t most_items = 10'000;
  std::vector<std::string_view> words;  // the strings allowed, where not any
  bool is_required = false;

  Field& unit(std::string_view name) { return unit_name = name, *this; }
  Field& within(double from, double to) { return low = from, high = to, *this; }
  Field& at_most(std::size_t items) { return most_items = items, *this; }
  Field& one_of(std::vector<std::string_view> allowed) { return words = std::move(allowed), *this; }
  Field& required() { return is_required = true, *this; }
};

template <class T>
Binding binding_of(T& value);

namespace detail {

using Holder = Binding::Holder;

template <class T, std::size_t count>
Holder hold(std::array<T, count>& tuple) {
  return {Holder::Type::tuple, count, [] { return count; }, [](std::size_t /*count*/) {},
          [&](std::size_t index) { return binding_of(tuple[index]); }};
}

template <class T>
Holder hold(std::vector<T>& list) {
  return {Holder::Type::list, 0, [&] { return list.size(); }, [&](std::size_t size) { list = std::vector<T>(size); },
          [&](std::size_t index) { return binding_of(list[index]); }};
}

template <class T>
Holder hold(std::optional<T>& optional) {
  return {Holder::Type::optional, 0, [&] { return optional ? 1U : 0U; },
          [&](std::size_t present) { present != 0 ? void(optional = T{}) : optional.reset(); },
          [&](std::size_t /*index*/) { return binding_of(*optional); }};
}

template <class... Types>
Holder hold(std::variant<Types...>& variant) {
  const auto become = [&](std::size_t index) {
    std::size_t at = 0;
    ((at++ == index ? void(variant = Types{}) : void()), ...);
  };
  return {Holder::Type::variant, sizeof...(Types), [&] { return variant.index(); }, become,
          [&](std::size_t /*index*/) { return std::visit([](auto& held) { return binding_of(held); }, variant); }};
}

}  // namespace detail

/// An enum needs a function `names(Enum)` beside it that lists its values in order.
template <class T>
Binding binding_of(T& value) {
  if constexpr (std::is_enum_v<T>) {
    const auto listed = names(T{});
    return {Binding::Choice{{listed.begin(), listed.end()},
                            [&] { return static_cast<std::size_t>(value); },
                            [&](std::size_t index) { value = static_cast<T>(index); }}};
  } else if constexpr (requires(Fields & fields) { value.describe(fields); }) {
    return {Binding::Object{[&](Fields& fields) { value.describe(fields); }}};
  } else if constexpr (requires { detail::hold(value); }) {
    return {detail::hold(value)};
  } else {
    return {&value};
  }
}

class Fields {
 public:
  template <class T>
  Field& add(std::string_view key, T& value, std::string_view help) {
    Field& field = fields_.emplace_back();
    field.key = key;
    field.value = binding_of(value);
    field.help = help;
    return field;
  }

  /// Fixes the `type` key, by which a variant tells this object from its other ones.
  void type(std::string_view name, std::string_view help) {
    type_ = name;
    add("type", type_, help).one_of({name}).required();
  }

  /// A rule across fields, judged once they are read.
  void demand(bool holds, std::string_view otherwise) {
    if (!holds) broken_.emplace_back(otherwise);
  }

  [[nodiscard]] const std::deque<Field>& all() const { return fields_; }
  [[nodiscard]] const std::string& type() const { return type_; }
  [[nodiscard]] const std::vector<std::string>& broken() const { return broken_; }

 private:
  std::deque<Field> fields_;
  std::string type_;
  std::vector<std::string> broken_;
};

/// The name of an enum's value.
template <class Enum>
std::string_view name_of(Enum value) {
  return names(value)[static_cast<std::size_t>(value)];
}

/// For std::visit.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace riffle
