#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace riffle {

inline constexpr double largest_table = 64e6;  // bytes

/// A CSV file as spreadsheets and scripts save it: with commas, semicolons or tabs, quotes, comments and titles.
class Table {
 public:
  /// The header is the line before the first that holds numbers. `name` opens any error message.
  Table(std::string_view text, std::string name);

  /// In lower case, with only letters and digits.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  /// It must be finite.
  [[nodiscard]] double number(std::size_t row, std::size_t column) const;
  /// Whether no cell of the column is a number.
  [[nodiscard]] bool is_text(std::size_t column) const;
  /// Refuses a row with fewer cells than the header.
  void require_whole(std::size_t row) const;
  [[nodiscard]] int line_of(std::size_t row) const { return rows_[row].line; }
  [[nodiscard]] const std::string& name() const { return name_; }

  static std::string plain(std::string_view heading);

 private:
  struct Row {
    int line;
    std::vector<std::string> cells;
  };

  std::string name_;
  std::vector<std::string> columns_;
  std::vector<Row> rows_;
  bool has_decimal_commas_ = false;
};

}  // namespace riffle
