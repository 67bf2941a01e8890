// Tables as spreadsheets save them: with any usual separator, and perhaps a title above the header.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hydrate {

struct CsvCells {
  int number = 1;  // of the row, as a spreadsheet counts them
  std::vector<std::string> cells;
};

// Takes each row that has a filled cell. If a quotation mark is out of place, it stops and gives that row.
std::optional<int> for_each_row(std::string_view text, char separator,
                                const std::function<void(CsvCells)>& take);

struct HeadedRows {
  std::vector<CsvCells> filled;
  std::size_t header = 0;  // its place among those
  char separator = ',';
};

// Split by the separator that reveals a header. Nothing if none does.
std::optional<HeadedRows> read_headed_rows(const std::filesystem::path& table,
                                           const std::function<bool(const CsvCells&)>& is_header);

struct CsvColumn {
  std::string name;
  std::vector<std::string> other_names;
};

struct CsvRow {
  std::string place;                         // the file, and the row as a spreadsheet counts them
  std::map<std::string, std::string> cells;  // by column
  bool decimal_comma = false;                // is allowed
  bool has_extra_cells = false;              // as where a comma has split a number

  // Each refuses an empty cell. A number may be followed by its unit.
  const std::string& text(const std::string& column) const;
  double number(const std::string& column, std::string_view unit = {}) const;
};

// The rows below the header that has all these columns. Refuses a table without any.
std::vector<CsvRow> read_csv(const std::filesystem::path& table, const std::vector<CsvColumn>& columns);

// Its letters and digits in lower case, for matching names.
std::string plain_name(std::string_view text);

std::string trimmed(std::string_view text);

// Nothing unless the whole text is a finite number.
std::optional<double> decimal_number(std::string_view text);

}  // namespace hydrate
