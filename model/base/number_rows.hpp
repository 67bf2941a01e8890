// Tables of numbers alone, as spreadsheets, NumPy and pandas save them, and perhaps gzipped.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace hydrate {

struct NumberRows {
  std::vector<std::string> header;  // the first of the longest rows above the numbers, if there are any
  int rows_above = 0;               // titles, the header and units
  std::int64_t columns = 0;
  std::vector<float> values;     // row by row
  std::vector<int> row_numbers;  // as a spreadsheet counts them
  // One column may hold words, such as classes' names. Their values are NaN.
  std::int64_t word_column = -1;
  std::map<std::size_t, std::string> words;  // by the row's place among these

  // Refuses a word in any other column than this.
  void allow_words_only_in(std::int64_t column, const std::filesystem::path& table) const;
};

// Rows that begin with "# " are comments. Rows of words may come first, and so may one that numbers the
// columns 0, 1, 2 and so on. Refuses a table without numbers, and one whose rows differ in length.
NumberRows read_number_rows(const std::filesystem::path& table);

}  // namespace hydrate
