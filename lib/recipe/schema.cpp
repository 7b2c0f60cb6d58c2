#include "recipe/schema.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "recipe/reader.hpp"

namespace riffle {
namespace {

using Holder = Binding::Holder;

Json schema_of(const Binding& binding, const Field& field);

Json number_schema(const char* type, const Field& field) {
  Json schema{{"type", type}};
  if (std::isfinite(field.low)) schema["minimum"] = field.low;
  if (std::isfinite(field.high)) schema["maximum"] = field.high;
  return schema;
}

Json object_schema(const Binding::Object& object) {
  Fields fields;
  object.describe(fields);
  Json schema{{"type", "object"}, {"additionalProperties", false}};
  for (const Field& field : fields.all()) {
    Json property{{"description", field.help}};
    if (!field.unit_name.empty()) property["x-unit"] = field.unit_name;
    const Json preset = write_settings(field.value);
    if (field.is_required) schema["required"].push_back(field.key);
    if (!field.is_required && !preset.is_null() && !preset.is_object()) property["default"] = preset;
    property.update(schema_of(field.value, field));
    schema["properties"][std::string(field.key)] = property;
  }
  return schema;
}

Json holder_schema(const Holder& holder, const Field& field) {
  if (holder.type == Holder::Type::variant) {
    Json schema;
    for (std::size_t index = 0; index < holder.arity; ++index) {
      holder.become(index);
      schema["anyOf"].push_back(schema_of(holder.child(0), field));
    }
    return schema;
  }
  holder.become(1);
  Json item = schema_of(holder.child(0), field);
  if (holder.type == Holder::Type::optional) return item;
  if (holder.type == Holder::Type::list) return {{"type", "array"}, {"maxItems", field.most_items}, {"items", item}};
  return {{"type", "array"}, {"minItems", holder.arity}, {"maxItems", holder.arity}, {"items", item}};
}

Json schema_of(const Binding& binding, const Field& field) {
  return std::visit(Overloaded{[&](double*) { return number_schema("number", field); },
                               [&](int*) { return number_schema("integer", field); },
                               [&](bool*) {
                                 return Json{{"type", "boolean"}};
                               },
                               [&](std::string*) {
                                 return field.words.empty() ? Json{{"type", "string"}} : Json{{"enum", field.words}};
                               },
                               [&](InputPath*) {
                                 return Json{{"type", "string"}, {"minLength", 1}};
                               },
                               [&](const Binding::Choice& choice) {
                                 return Json{{"enum", choice.names}};
                               },
                               [&](const Binding::Object& object) { return object_schema(object); },
                               [&](const Holder& holder) { return holder_schema(holder, field); }},
                    binding.target);
}

std::string allowed_values(const Json& schema) {
  std::vector<std::string> parts;
  for (const Json& word : schema.value("enum", Json::array())) parts.push_back("`" + word.get<std::string>() + "`");
  for (const Json& option : schema.value("anyOf", Json::array())) {
    if (const std::string part = allowed_values(option); parts.empty() || parts.back() != part) parts.push_back(part);
  }
  if (!parts.empty()) return fmt::format("{}", fmt::join(parts, ", "));
  if (schema.contains("minItems"))
    return fmt::format("{} × {}", schema["minItems"].get<int>(), allowed_values(schema["items"]));
  if (schema.contains("items"))
    return fmt::format("up to {} of: {}", schema["maxItems"].get<int>(), allowed_values(schema["items"]));
  if (schema.contains("maximum"))
    return fmt::format("{:g} to {:g}", schema["minimum"].get<double>(), schema["maximum"].get<double>());
  return schema["type"];
}

/// `listed` maps each object's schema to the key where it first appeared, so that it is spelled out once.
void add_rows(const Json& schema, const std::string& path, std::map<std::string, std::string>& listed,
              std::string& table) {
  for (const Json& option : schema.value("anyOf", Json::array())) {
    const Json::json_pointer type("/properties/type/enum/0");
    add_rows(option, option.contains(type) ? fmt::format("{}({})", path, option[type].get<std::string>()) : path,
             listed, table);
  }
  if (schema.contains("items")) add_rows(schema["items"], path + ".N", listed, table);
  if (!schema.contains("properties")) return;
  if (const auto [first, is_new] = listed.try_emplace(schema["properties"].dump(), path); !is_new) {
    table += fmt::format("| `{}.*` | | | | As `{}.*`. |\n", path, first->second);
    return;
  }
  const Json required = schema.value("required", Json::array());
  for (const auto& item : schema["properties"].items()) {
    const Json& property = item.value();
    const std::string key = path.empty() ? item.key() : path + "." + item.key();
    std::string preset = property.contains("default") ? "`" + property["default"].dump() + "`" : "";
    if (std::ranges::find(required, Json(item.key())) != required.end()) preset = "required";
    table += fmt::format("| `{}` | {} | {} | {} | {} |\n", key, allowed_values(property), property.value("x-unit", ""),
                         preset, property["description"].get<std::string>());
    add_rows(property, key, listed, table);
  }
}

}  // namespace

Json make_schema(const Binding& settings, std::string_view title) {
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}};
  schema.update(schema_of(settings, {}));
  return schema;
}

std::string reference_table(const Json& schema) {
  std::string table = "| key | values | unit | default | meaning |\n|---|---|---|---|---|\n";
  std::map<std::string, std::string> listed;
  add_rows(schema, "", listed, table);
  return table;
}

}  // namespace riffle
