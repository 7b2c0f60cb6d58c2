#include <charconv>
#include <map>
#include <numeric>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/file.hpp"
#include "formats/raster.hpp"

namespace riffle {
namespace {

constexpr bool is_space(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

/// Takes the next word off `text`; empty at the end.
std::string_view take_word(std::string_view& text) {
  const char* const end = text.data() + text.size();
  const char* const first = std::find_if_not(text.data(), end, is_space);
  const char* const last = std::find_if(first, end, is_space);
  text = {last, end};
  return {first, last};
}

std::optional<double> to_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc() && end == word.data() + word.size() ? std::optional(value) : std::nullopt;
}

class Parser {
 public:
  Parser(std::string_view text, std::string_view name) : text_(text), name_(name) {}

  Raster parse() {
    std::string_view body = without_bom(text_);
    read_header(body);
    const double width = required("ncols");
    const double height = required("nrows");
    if (width < 1 || height < 1 || width != std::floor(width) || height != std::floor(height)) {
      fail_input("{}: ncols {} and nrows {} must be whole numbers from 1", name_, width, height);
    }
    require_raster_fits(width, height, name_);

    Raster raster;
    raster.format = "ESRI ASCII";
    const bool is_square = !header_.contains("dx");
    const Point cell_size{required(is_square ? "cellsize" : "dx"), required(is_square ? "cellsize" : "dy")};
    if (const double least = std::min(cell_size[0], cell_size[1]); least <= 0)
      fail_input("{}: cellsize {} must be above 0", name_, least);
    const auto corner = [&](const std::string& axis, double cell) {
      return header_.contains(axis + "llcenter") ? required(axis + "llcenter") - cell / 2 : required(axis + "llcorner");
    };
    raster.cell_size = cell_size;
    raster.origin = {corner("x", cell_size[0]), corner("y", cell_size[1])};
    if (cell_size[0] < 1e-3) raster.unplaced = fmt::format("has cells of {}, which looks like degrees", cell_size[0]);
    if (header_.contains("nodata_value")) raster.nodata = header_["nodata_value"];
    raster.values = read_values(body, static_cast<int>(width), static_cast<int>(height));
    return raster;
  }

 private:
  [[noreturn]] void fail_at(std::string_view word, std::string_view problem) const {
    fail_input("{}: line {}: \"{:.40}\" {}", name_, 1 + std::count(text_.data(), word.data(), '\n'), word, problem);
  }

  [[nodiscard]] double number(std::string_view word) const {
    const std::optional<double> value = to_number(word);
    if (!value) fail_at(word, "is not a number; write values as 12.5, with spaces between them");
    return *value;
  }

  void read_header(std::string_view& body) {
    constexpr std::array<std::string_view, 10> keys{"ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
                                                    "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};
    for (std::string_view rest = body;; body = rest) {
      const std::string_view word = take_word(rest);
      std::string key(word.substr(0, 16));
      std::ranges::transform(key, key.begin(), [](unsigned char letter) { return std::tolower(letter); });
      if (std::ranges::find(keys, key) == keys.end()) {
        if (header_.empty()) fail_at(word, "is not the start of an ESRI ASCII grid, which is ncols, in ASCII or UTF-8");
        if (!word.empty() && std::isalpha(static_cast<unsigned char>(word[0])) != 0 && !to_number(word)) {
          fail_at(word, "is not a header key of an ESRI ASCII grid");
        }
        return;
      }
      const std::string_view value = take_word(rest);
      if (value.empty()) fail_at(word, "has no value; the file is truncated");
      if (!header_.emplace(key, number(value)).second) fail_at(word, "appears twice in the header");
    }
  }

  [[nodiscard]] double required(const std::string& key) const {
    const auto found = header_.find(key);
    if (found == header_.end()) fail_input("{}: the header has no {}", name_, key);
    if (!std::isfinite(found->second)) fail_input("{}: the header's {} is not finite", name_, key);
    return found->second;
  }

  /// Pieces of the text are counted in parallel, which places each one's first value, and then parsed in parallel.
  [[nodiscard]] Grid<double> read_values(std::string_view body, int width, int height) const {
    constexpr std::size_t piece_size = 1U << 16U;
    std::vector<std::string_view> pieces;
    while (!body.empty()) {
      const auto* const end = std::find_if(body.begin() + std::min(piece_size, body.size()), body.end(), is_space);
      pieces.push_back(body.substr(0, end - body.begin()));
      body.remove_prefix(pieces.back().size());
    }
    std::vector<std::int64_t> before(pieces.size() + 1);
    parallel_for(static_cast<int>(pieces.size()), [&](int index) {
      const std::string_view piece = pieces[index];
      std::int64_t words = is_space(piece[0]) ? 0 : 1;
      for (std::size_t at = 1; at < piece.size(); ++at)
        words += static_cast<int>(is_space(piece[at - 1])) & static_cast<int>(!is_space(piece[at]));
      before[index + 1] = words;
    });
    std::partial_sum(before.begin(), before.end(), before.begin());
    if (const std::int64_t expected = std::int64_t{width} * height; before.back() != expected) {
      // A stray word says more than the count does.
      for (std::string_view rest : pieces) {
        while (!rest.empty()) {
          if (const std::string_view word = take_word(rest); !word.empty()) static_cast<void>(number(word));
        }
      }
      fail_input("{}: the header promises {} × {} = {} values, and the file holds {}; {}", name_, width, height,
                 expected, before.back(), before.back() < expected ? "it is truncated" : "correct ncols and nrows");
    }

    Grid<double> values(width, height);
    parallel_for(static_cast<int>(pieces.size()), [&](int index) {
      std::string_view rest = pieces[index];
      auto x = static_cast<int>(before[index] % width);
      int y = height - 1 - static_cast<int>(before[index] / width);
      for (std::int64_t left = before[index + 1] - before[index]; left > 0; --left) {
        values(x, y) = number(take_word(rest));
        if (++x == width) x = 0, --y;
      }
    });
    return values;
  }

  std::string_view text_;
  std::string_view name_;
  std::map<std::string, double> header_;
};

}  // namespace

Raster parse_ascii_grid(std::string_view text, std::string_view name) { return Parser(text, name).parse(); }

}  // namespace riffle
