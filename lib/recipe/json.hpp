#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace riffle {

/// Keys keep their order, so recipes and manifests read as they were declared.
using Json = nlohmann::ordered_json;

/// Allows comments, and refuses repeated keys and deep nesting. `name` opens any error message.
Json parse_json(std::string_view text, std::string_view name);

/// Indented, with short lists and objects kept on one line, and a final newline.
std::string format_json(const Json& value);

/// `value` on one line, cut short for a message.
std::string excerpt(const Json& value);

/// `value` to `digits` significant digits, so that reports carry no noise.
double rounded(double value, int digits = 6);

}  // namespace riffle
