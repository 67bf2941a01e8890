#include "model/import/labels.hpp"

#include <csv.h>
#include <strings.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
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

std::optional<std::size_t> find_column(const fs::path& table, const Row& row, const char* name) {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (strcasecmp(row.cells[i].c_str(), name) != 0) continue;
    if (found) refuse("{}, row {}: two columns are named {}", table.string(), row.number, name);
    found = i;
  }
  return found;
}

LabelledImage read_image(const fs::path& table, const Row& row, std::size_t file_column,
                         std::size_t label_column, int classes) {
  const std::string place = fmt::format("{}, row {}", table.string(), row.number);
  const auto cell = [&](std::size_t column, const char* name) -> const std::string& {
    if (column >= row.cells.size() || row.cells[column].empty()) refuse("{}: there is no {}", place, name);
    return row.cells[column];
  };
  const fs::path file = table.parent_path() / cell(file_column, "file");
  const std::string& text = cell(label_column, "label");
  double label = -1;  // pandas writes 7 as 7.0
  const bool is_number =
      std::from_chars(text.data(), text.data() + text.size(), label).ptr == text.data() + text.size();
  if (!is_number || !(label >= 0 && label < classes) || label != static_cast<int>(label)) {
    refuse("{}: label '{}' is not a class number from 0 to {}", place, text, classes - 1);
  }
  if (std::error_code error; !fs::is_regular_file(file, error))
    refuse("{}: there is no file {}", place, file.string());
  return {file, static_cast<int>(label)};
}

}  // namespace

std::vector<LabelledImage> read_labels(const fs::path& table, int classes) {
  std::string text = read_file(table);
  if (const std::string_view mark = "\xEF\xBB\xBF"; text.starts_with(mark)) text.erase(0, mark.size());
  for (const char separator : {',', ';', '\t'}) {  // only the right one reveals the header
    const auto [rows, misquoted] = split_rows(text, separator);
    for (auto header = rows.begin(); header != rows.end(); ++header) {
      const auto file_column = find_column(table, *header, "file");
      const auto label_column = find_column(table, *header, "label");
      if (!file_column || !label_column) continue;  // a title
      if (misquoted) refuse("{}, row {}: a quotation mark is out of place", table.string(), *misquoted);
      std::vector<LabelledImage> images;
      for (auto row = header + 1; row != rows.end(); ++row) {
        images.push_back(read_image(table, *row, *file_column, *label_column, classes));
      }
      if (images.empty()) refuse("{}: has no rows below its header", table.string());
      return images;
    }
  }
  refuse("{}: is not a UTF-8 table with a header that names the columns file and label", table.string());
}

}  // namespace hydrate
