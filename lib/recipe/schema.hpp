#pragma once

#include <string>

#include "recipe/fields.hpp"
#include "recipe/json.hpp"

namespace riffle {

/// The JSON Schema of `settings`, whose values are taken as the defaults and are then overwritten.
Json make_schema(const Binding& settings, std::string_view title);

/// A Markdown table of every key in a schema from `make_schema`.
std::string reference_table(const Json& schema);

}  // namespace riffle
