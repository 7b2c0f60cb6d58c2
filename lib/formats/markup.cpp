#include "formats/markup.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "recipe/json.hpp"

namespace riffle {

std::string escape_markup(std::string_view text) {
  constexpr std::string_view replacement = "\xEF\xBF\xBD";
  // The round trip mends broken UTF-8.
  std::string valid = Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
  for (const char* forbidden : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (std::size_t at = 0; (at = valid.find(forbidden, at)) != std::string::npos;) valid.replace(at, 3, replacement);
  }
  std::string escaped;
  for (const char letter : valid) {
    if (std::string_view("<>&\"'\n\t").find(letter) != std::string::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(letter));
    } else if (static_cast<unsigned char>(letter) < ' ') {
      escaped += replacement;
    } else {
      escaped += letter;
    }
  }
  return escaped;
}

std::string url_of(std::string_view name) {
  std::string url;
  for (const unsigned char byte : name) {
    const bool is_plain = (byte < 128 && std::isalnum(byte) != 0) || byte == '-' || byte == '_' || byte == '.';
    url += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return url;
}

std::string data_url_of(std::string_view png) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string url = "data:image/png;base64,";
  for (std::size_t at = 0; at < png.size(); at += 3) {
    const std::size_t bytes = std::min<std::size_t>(3, png.size() - at);
    unsigned group = 0;
    for (std::size_t index = 0; index < bytes; ++index)
      group |= static_cast<unsigned char>(png[at + index]) << (16 - 8 * index);
    for (std::size_t index = 0; index < 4; ++index)
      url += index <= bytes ? digits[group >> (18 - 6 * index) & 63] : '=';
  }
  return url;
}

std::string html_page(std::string_view title, std::string_view style, std::string_view body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="script-src 'none'">
<title>{0}</title>
<style>
body{{margin:24px;background:#16191d;color:#d6dbe0;font:15px/1.45 system-ui,sans-serif}}
h1{{font-size:22px;font-weight:600}}a{{color:#7fb7e8}}
{1}
</style>
<h1>{0}</h1>
{2}</html>
)",
                     escape_markup(title), style, body);
}

}  // namespace riffle
