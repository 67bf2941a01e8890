// The sizes in a SCALE-Sim layer table, in either of its forms.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace hydrate {

// A GEMM of M x K by K x N is N filters of 1 x 1 over M x 1 pixels of K channels. Each size is below 2^31.
struct TableRow {
  int number = 0;  // as a spreadsheet counts them
  std::string name;
  std::int64_t height = 1, width = 1;
  std::int64_t filter_height = 1, filter_width = 1;
  std::int64_t channels = 1, filters = 1;  // of each group
  std::int64_t stride_y = 1, stride_x = 1;
  std::int64_t groups = 1;
};

struct TableRows {
  std::vector<TableRow> layers;
  std::vector<std::string> notes;  // on each row, column or cell that is in no layer
};

TableRows read_table_rows(const std::filesystem::path& path, const std::vector<std::string>& sizes);

}  // namespace hydrate
