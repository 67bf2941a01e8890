#include "model/base/number_rows.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <string_view>
#include <utility>

#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"
#include "model/base/unzipped.hpp"

namespace hydrate {
namespace {

// By the last line of several cells that is no comment, since a title may hold anything.
char separator_of(std::string_view text) {
  std::string_view line;
  do {
    text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
    line = text.substr(text.find_last_of("\r\n") + 1);
    text.remove_suffix(line.size());
  } while (!text.empty() &&
           (line.starts_with('#') || trimmed(line).find_first_of(",;\t ") == std::string::npos));
  const std::size_t mark = line.find_first_of(",;\t");
  if (mark == std::string_view::npos) return ' ';
  if (line.find(';') != std::string_view::npos) return ';';
  // A tab beside a comma only aligns the columns.
  return line.find('\t') == std::string_view::npos || line.find(",\t") != std::string_view::npos ? ',' : '\t';
}

// Infinity and NaN count, so that a row of them is refused, not taken for a header.
std::optional<double> number_in(const std::string& cell) {
  const char* const end = cell.data() + cell.size();
  double value = std::numeric_limits<double>::infinity();  // stays if it is out of range
  const auto [stop, error] = std::from_chars(cell.data() + (cell.starts_with('+') ? 1 : 0), end, value);
  if (error != std::errc::invalid_argument && stop == end) return value;
  if (std::ranges::count(cell, ',') != 1) return std::nullopt;
  return number_in(std::string(cell).replace(cell.find(','), 1, "."));
}

bool is_header(const std::vector<std::string>& cells) {
  constexpr int kFewestCounted = 3;
  int counted = 0;
  for (const std::string& cell : cells) {
    if (number_in(cell) && cell != std::to_string(counted++)) return false;
  }
  return counted == 0 || counted >= kFewestCounted;
}

[[noreturn]] void refuse_cell(const std::string& file, int row, std::int64_t column,
                              const std::string& cell) {
  refuse("{}, row {}, column {}: must be a plain number such as 12.5, not '{:.40}'", file, row, column + 1,
         cell);
}

class Reader {
 public:
  Reader(std::string file, char separator) : file_(std::move(file)), separator_(separator) {}

  void take(CsvCells row) {
    std::vector<std::string>& cells = row.cells;
    if (separator_ == ' ') std::erase(cells, "");
    while (cells.back().empty()) cells.pop_back();
    if (cells.front() == "#" || cells.front().starts_with("# ")) return;  // but not a spreadsheet's #N/A
    if (rows.values.empty() && is_above_numbers(cells)) {
      ++rows.rows_above;
      if (cells.size() > rows.header.size()) rows.header = std::move(cells);
      return;
    }
    if (rows.values.empty()) rows.columns = std::ssize(cells);
    if (std::ssize(cells) != rows.columns) {
      refuse("{}, row {}: has {} cells, but row {} has {}", file_, row.number, cells.size(),
             rows.row_numbers.front(), rows.columns);
    }
    for (const std::string& cell : cells) {
      const std::optional<double> value = number_in(cell);
      const std::int64_t column = &cell - cells.data();
      if (!value && !cell.empty() && (rows.words.empty() || rows.word_column == column)) {
        rows.word_column = column;
        rows.words[rows.row_numbers.size()] = cell;
        rows.values.push_back(std::numeric_limits<float>::quiet_NaN());
        continue;
      }
      // A word that ends the first row is more likely a label than one within it.
      if (!value && rows.row_numbers.empty() && !rows.words.empty() && &cell == &cells.back())
        refuse_cell(file_, row.number, rows.word_column, rows.words.at(0));
      const bool has_stray_comma =
          (separator_ == ',' || separator_ == ' ') && std::ranges::count(cell, ',') > 0;
      if (!value || has_stray_comma || !(std::abs(*value) <= std::numeric_limits<float>::max())) {
        refuse_cell(file_, row.number, column, cell);
      }
      rows.values.push_back(static_cast<float>(*value));
    }
    rows.row_numbers.push_back(row.number);
  }

  NumberRows rows;

 private:
  // Where spaces separate the cells, a title falls apart into words, and some may be numbers.
  bool is_above_numbers(const std::vector<std::string>& cells) const {
    return is_header(cells) ||
           (separator_ == ' ' && cells.size() > 1 && !number_in(cells[0]) && !number_in(cells[1]));
  }

  std::string file_;
  char separator_;
};

}  // namespace

void NumberRows::allow_words_only_in(std::int64_t column, const std::filesystem::path& table) const {
  if (words.empty() || word_column == column) return;
  refuse_cell(table.string(), row_numbers[words.begin()->first], word_column, words.begin()->second);
}

NumberRows read_number_rows(const std::filesystem::path& table) {
  const std::string text = read_unzipped(table);
  if (text.find('\0') != std::string::npos)
    refuse("{}: is not a table of numbers in UTF-8 text", table.string());
  const char separator = separator_of(text);
  Reader reader(table.string(), separator);
  const auto misquoted = for_each_row(text, separator, [&](CsvCells row) { reader.take(std::move(row)); });
  if (misquoted) refuse("{}, row {}: a quotation mark is out of place", table.string(), *misquoted);
  if (reader.rows.values.empty()) refuse("{}: has no row of numbers", table.string());
  return std::move(reader.rows);
}

}  // namespace hydrate
