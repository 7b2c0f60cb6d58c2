#pragma once

#include "recipe/json.hpp"

namespace riffle {

/// The file of lib/engines/ or lib/shaders/ with this stem. An `#include` of another is replaced by its text, once.
///
/// `{{key}}` becomes that value. `{{#key}}…{{/key}}` is kept if the value is true, and repeated for an object or for
/// each in a list, whose keys then apply too. Only Riffle's own names and numbers go in, never a user's text.
std::string fill_template(std::string_view stem, const Json& values);

}  // namespace riffle
