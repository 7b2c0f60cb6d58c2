#pragma once

#include <string>
#include <string_view>

namespace riffle {

/// As plain text in HTML or XML, attributes included. What XML cannot hold becomes U+FFFD.
std::string escape_markup(std::string_view text);

/// A file's name as one part of a relative URL.
std::string url_of(std::string_view name);

/// A PNG file as a URL that holds it.
std::string data_url_of(std::string_view png);

/// A whole page, which may run no script. `title` is plain text.
std::string html_page(std::string_view title, std::string_view style, std::string_view body);

}  // namespace riffle
