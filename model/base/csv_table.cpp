#include "model/base/csv_table.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <memory>
#include <span>
#include <utility>

#include "model/base/error.hpp"
#include "model/base/files.hpp"

namespace hydrate {
namespace {

namespace fs = std::filesystem;

// Each column's position, or fewer of them where the row is a title.
std::map<std::string, std::size_t> find_columns(const fs::path& table, const CsvCells& row,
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

std::optional<int> for_each_row(std::string_view text, char separator,
                                const std::function<void(CsvCells)>& take) {
  struct Reading {
    std::vector<CsvCells> rows;
    CsvCells open;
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
    const std::size_t width = open.cells.size();
    const auto filled = [](const std::string& cell) { return !cell.empty(); };
    if (std::any_of(open.cells.begin(), open.cells.end(), filled))
      rows.push_back({open.number, std::move(open.cells)});
    open = {open.number + 1, {}};
    open.cells.reserve(width);
  };

  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_APPEND_NULL);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> owner(&parser, csv_free);
  csv_set_delim(&parser, separator);
  if (const std::string_view mark = "\xEF\xBB\xBF"; text.starts_with(mark)) text.remove_prefix(mark.size());
  // `take` may throw, and so is called between pieces, not from within the library.
  constexpr std::size_t kPieceBytes = 1 << 16;
  bool sound = true;
  while (sound && !text.empty()) {
    const std::size_t size = std::min(text.size(), kPieceBytes);
    sound = csv_parse(&parser, text.data(), size, end_cell, end_row, &reading) == size;
    text.remove_prefix(size);
    if (sound && text.empty()) sound = csv_fini(&parser, end_cell, end_row, &reading) == 0;
    for (CsvCells& row : std::exchange(reading.rows, {})) take(std::move(row));
  }
  return sound ? std::nullopt : std::optional(reading.open.number);
}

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

std::optional<HeadedRows> read_headed_rows(const fs::path& table,
                                           const std::function<bool(const CsvCells&)>& is_header) {
  const std::string text = read_file(table);
  if (text.find('\0') != std::string::npos)
    refuse("{}: is not a UTF-8 table; save it as CSV UTF-8", table.string());
  for (const char separator : {',', ';', '\t'}) {
    std::vector<CsvCells> rows;
    const auto misquoted =
        for_each_row(text, separator, [&](CsvCells row) { rows.push_back(std::move(row)); });
    const auto header = static_cast<std::size_t>(std::ranges::find_if(rows, is_header) - rows.begin());
    if (header == rows.size()) continue;
    if (misquoted) refuse("{}, row {}: a quotation mark is out of place", table.string(), *misquoted);
    if (header + 1 == rows.size()) refuse("{}: has no rows below its header", table.string());
    return HeadedRows{std::move(rows), header, separator};
  }
  return std::nullopt;
}

std::vector<CsvRow> read_csv(const fs::path& table, const std::vector<CsvColumn>& columns) {
  const auto rows = read_headed_rows(
      table, [&](const CsvCells& row) { return find_columns(table, row, columns).size() == columns.size(); });
  if (!rows) {
    std::vector<std::string> names(columns.size());
    std::ranges::transform(columns, names.begin(), &CsvColumn::name);
    refuse("{}: is not a UTF-8 table with a header that names the columns {}", table.string(),
           fmt::join(names, " and "));
  }
  const CsvCells& header = rows->filled[rows->header];
  const auto positions = find_columns(table, header, columns);
  std::vector<CsvRow> below;
  for (const auto& [number, cells] : std::span(rows->filled).subspan(rows->header + 1)) {
    below.push_back({fmt::format("{}, row {}", table.string(), number), {}, rows->separator != ','});
    for (const auto& [name, position] : positions) {
      if (position < cells.size()) below.back().cells[name] = cells[position];
    }
    below.back().has_extra_cells = std::any_of(cells.begin() + std::min(header.cells.size(), cells.size()),
                                               cells.end(), [](auto& cell) { return !cell.empty(); });
  }
  return below;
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
