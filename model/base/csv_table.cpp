#include "model/base/csv_table.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <utility>

#include "model/base/error.hpp"
#include "model/base/files.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

struct Row {
  int number = 1;  // as a spreadsheet counts them
  std::vector<std::string> cells;
};

struct Rows {
  std::vector<Row> filled;
  std::optional<int> misquoted;  // the row at which reading stopped
};

Rows split_rows(std::string_view text, char separator) {
  struct Reading {
    std::vector<Row> rows;
    Row open;
    int last_ending = 0;
  } reading;
  const auto end_cell = [](void* cell, std::size_t size, void* context) {
    static_cast<Reading*>(context)->open.cells.emplace_back(static_cast<const char*>(cell), size);
  };
  const auto end_row = [](int ending, void* context) {
    auto& [rows, open, last_ending] = *static_cast<Reading*>(context);
    const bool is_second_half =
        std::exchange(last_ending, ending) == '\r' && ending == '\n' && open.cells.empty();
    if (is_second_half) return;
    const auto filled = [](const std::string& cell) { return !cell.empty(); };
    if (std::any_of(open.cells.begin(), open.cells.end(), filled)) rows.push_back(open);
    open = {open.number + 1, {}};
  };

  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_APPEND_NULL);
  csv_set_delim(&parser, separator);
  const bool whole =
      csv_parse(&parser, text.data(), text.size(), end_cell, end_row, &reading) == text.size() &&
      csv_fini(&parser, end_cell, end_row, &reading) == 0;
  csv_free(&parser);
  return {std::move(reading.rows), whole ? std::nullopt : std::optional(reading.open.number)};
}

// Each column's position, or fewer of them where the row is a title.
std::map<std::string, std::size_t> find_columns(const fs::path& table, const Row& row,
                                                const std::vector<CsvColumn>& columns) {
  std::map<std::string, std::size_t> found;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const auto is_it = [&](const std::string& name) { return plain_name(name) == plain_name(row.cells[i]); };
    for (const auto& [name, other_names] : columns) {
      if (!is_it(name) && std::ranges::none_of(other_names, is_it)) continue;
      if (!found.emplace(name, i).second)
        refuse("{}, row {}: two columns are named {}", table.string(), row.number, name);
    }
  }
  return found;
}

}  // namespace

const std::string& CsvRow::text(const std::string& column) const {
  const auto cell = cells.find(column);
  if (cell == cells.end() || cell->second.empty()) refuse("{}: there is no {}", place, column);
  return cell->second;
}

double CsvRow::number(const std::string& column, std::string_view unit) const {
  if (has_extra_cells)
    refuse("{}: has more cells than the header; write numbers as 12.5, without commas", place);
  std::string digits = trimmed(text(column));
  if (digits.ends_with(unit)) digits = trimmed(digits.substr(0, digits.size() - unit.size()));
  if (decimal_comma) std::ranges::replace(digits, ',', '.');
  const auto value = decimal_number(digits);
  if (!value) refuse("{}: {} must be a plain number such as 12.5, not '{}'", place, column, text(column));
  return *value;
}

std::vector<CsvRow> read_csv(const fs::path& table, const std::vector<CsvColumn>& columns) {
  std::string text = read_file(table);
  if (const std::string_view mark = "\xEF\xBB\xBF"; text.starts_with(mark)) text.erase(0, mark.size());
  for (const char separator : {',', ';', '\t'}) {  // only the right one reveals the header
    const auto [rows, misquoted] = split_rows(text, separator);
    for (auto header = rows.begin(); header != rows.end(); ++header) {
      const auto positions = find_columns(table, *header, columns);
      if (positions.size() < columns.size()) continue;
      if (misquoted) refuse("{}, row {}: a quotation mark is out of place", table.string(), *misquoted);
      std::vector<CsvRow> below;
      for (auto row = header + 1; row != rows.end(); ++row) {
        below.push_back({fmt::format("{}, row {}", table.string(), row->number), {}, separator != ','});
        for (const auto& [name, position] : positions) {
          if (position < row->cells.size()) below.back().cells[name] = row->cells[position];
        }
        below.back().has_extra_cells =
            std::any_of(row->cells.begin() + std::min(header->cells.size(), row->cells.size()),
                        row->cells.end(), [](auto& cell) { return !cell.empty(); });
      }
      if (below.empty()) refuse("{}: has no rows below its header", table.string());
      return below;
    }
  }
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &CsvColumn::name);
  refuse("{}: is not a UTF-8 table with a header that names the columns {}", table.string(),
         fmt::join(names, " and "));
}

std::string plain_name(std::string_view text) {
  std::string name;
  for (const unsigned char letter : text) {
    if (std::isalnum(letter) != 0) name += static_cast<char>(std::tolower(letter));
  }
  return name;
}

std::string trimmed(std::string_view text) {
  const auto first = text.find_first_not_of(" \t\r");
  if (first == std::string_view::npos) return "";
  return std::string(text.substr(first, text.find_last_not_of(" \t\r") - first + 1));
}

std::optional<double> decimal_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace hydrate
