// Tables of numbers alone, as spreadsheets, NumPy and pandas save them, and perhaps gzipped.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace hydrate {

struct NumberRows {
  std::vector<std::string> header;  // the first of the longest rows above the numbers, if there are any
  int rows_above = 0;               // titles, the header and units
  std::int64_t columns = 0;
  std::vector<float> values;     // row by row
  std::vector<int> row_numbers;  // as a spreadsheet counts them
};

// Rows that begin with "# " are comments. Rows of words may come first, and so may one that numbers the
// columns 0, 1, 2 and so on. Refuses a table without numbers, and one whose rows differ in length.
NumberRows read_number_rows(const std::filesystem::path& table);

}  // namespace hydrate
