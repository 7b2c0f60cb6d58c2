#include "formats/table.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "core/fail.hpp"
#include "formats/file.hpp"

namespace riffle {
namespace {

constexpr int longest_preamble = 100;  // lines before the header

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// Takes one record off `text`, and counts its lines. A quoted cell may hold separators and line ends.
std::vector<std::string> take_record(std::string_view& text, char separator, int& line) {
  const bool is_comment = text.starts_with('#') || text.starts_with("//");
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  ++line;
  while (!text.empty()) {
    const char letter = text.front();
    text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
    const bool ends_line = letter == '\n' || letter == '\r';
    if (ends_line && !is_quoted) break;
    line += ends_line ? 1 : 0;
    if (is_comment) continue;
    if (letter == '"') {
      is_quoted = !is_quoted;
    } else if (letter == separator && !is_quoted) {
      cells.emplace_back();
    } else {
      cells.back() += letter;
    }
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<double> to_number(std::string text, bool has_decimal_comma) {
  if (has_decimal_comma) std::ranges::replace(text, ',', '.');
  const char* const end = text.data() + text.size();
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
  return error == std::errc() && stop == end && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

struct Header {
  char separator = ',';
  std::vector<std::string> cells;
  std::string_view rest;
  int line = 0;
};

Header find_header(std::string_view text, char separator) {
  Header header;
  for (int line = 0; !text.empty() && line < longest_preamble;) {
    std::vector<std::string> cells = take_record(text, separator, line);
    if (std::ranges::count_if(cells, [](const std::string& cell) { return to_number(cell, true).has_value(); }) >= 2)
      break;
    if (cells.size() >= 2) header = {separator, std::move(cells), text, line};
  }
  return header;
}

}  // namespace

Table::Table(std::string_view text, std::string name) : name_(std::move(name)) {
  if (text.find('\0') != std::string_view::npos)
    fail_input("{}: not a CSV file in UTF-8; if it is UTF-16, save it again as UTF-8", name_);
  Header header;
  for (const char separator : {';', '\t', ','}) {
    if (Header found = find_header(without_bom(text), separator); found.cells.size() > header.cells.size())
      header = std::move(found);
  }
  if (header.cells.empty())
    fail_input("{}: no header names the columns; start with a line such as x,y,z,yaw,scale", name_);
  std::ranges::transform(header.cells, std::back_inserter(columns_), plain);

  bool has_points = false;
  while (!header.rest.empty()) {
    std::vector<std::string> cells = take_record(header.rest, header.separator, header.line);
    if (cells.empty()) continue;
    if (cells.size() > columns_.size()) {
      fail_input("{}: line {} has {} values, and the header {}; write numbers as 12.5", name_, header.line,
                 cells.size(), columns_.size());
    }
    for (const std::string& cell : cells) {
      if (cell.find(',') != std::string::npos && to_number(cell, true)) has_decimal_commas_ = true;
      if (cell.find('.') != std::string::npos && to_number(cell, false)) has_points = true;
    }
    rows_.push_back({header.line, std::move(cells)});
  }
  // Beside decimal points, or in a file of commas, a comma may as well mark thousands.
  has_decimal_commas_ = has_decimal_commas_ && !has_points && header.separator != ',';
}

double Table::number(std::size_t row, std::size_t column) const {
  const auto& [line, cells] = rows_[row];
  if (column >= cells.size() || cells[column].empty())
    fail_input("{}: line {} has no value for {}; fill it in, or the file is truncated", name_, line, columns_[column]);
  const std::optional<double> value = to_number(cells[column], has_decimal_commas_);
  if (!value)
    fail_input("{}: line {}: {} is \"{:.40}\"; write a finite number, as 1234.5", name_, line, columns_[column],
               cells[column]);
  return *value;
}

bool Table::is_text(std::size_t column) const {
  return std::ranges::none_of(
      rows_, [&](const Row& row) { return column < row.cells.size() && to_number(row.cells[column], true); });
}

void Table::require_whole(std::size_t row) const {
  if (rows_[row].cells.size() < columns_.size()) static_cast<void>(number(row, rows_[row].cells.size()));
}

std::string Table::plain(std::string_view heading) {
  std::string letters;
  for (const unsigned char letter : heading) {
    if (std::isalnum(letter) != 0) letters += static_cast<char>(std::tolower(letter));
  }
  return letters;
}

}  // namespace riffle
