#include "model/import/labels.hpp"

#include "model/base/csv_table.hpp"
#include "model/base/error.hpp"

namespace hydrate {

namespace fs = std::filesystem;

std::vector<LabelledImage> read_labels(const fs::path& table, int classes) {
  std::vector<LabelledImage> images;
  for (const CsvRow& row : read_csv(table, {{"file"}, {"label"}})) {
    const fs::path file = table.parent_path() / row.text("file");
    const double label = decimal_number(row.text("label")).value_or(-1);  // pandas writes 7 as 7.0
    if (label < 0 || label >= classes || label != static_cast<int>(label)) {
      refuse("{}: label '{}' is not a class number from 0 to {}", row.place, row.text("label"), classes - 1);
    }
    if (std::error_code error; !fs::is_regular_file(file, error))
      refuse("{}: there is no file {}", row.place, file.string());
    images.push_back({file, static_cast<int>(label)});
  }
  return images;
}

}  // namespace hydrate
