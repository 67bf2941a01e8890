// A network's inputs and their classes, from folders, lists, tables or IDX files. docs/learning.md has the
// forms.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "model/network/sample_table.hpp"

namespace hydrate {

struct DataSet : SampleTable {
  std::filesystem::path source;
  std::vector<std::filesystem::path> files;  // of images or clips, in place of the samples

  std::int64_t size() const { return std::ssize(files) + std::ssize(samples); }

  // Refuses a file that is no still image.
  Sample sample(const Network& network, std::int64_t index) const;

  std::string name_of(std::int64_t index) const;  // its file or its row
  // It keeps all the classes.
  DataSet part(const std::vector<bool>& taken) const;
};

// So that a network of rows can take it: it names no files.
bool holds_numbers(const std::filesystem::path& path);

// A folder of IDX files gives those for testing to kTest alone.
enum class DataUse { kCalibration, kTraining, kTest };

// Calibration leaves labels out. `root` is the folder of the files that a list or a table names.
DataSet read_data_set(const std::filesystem::path& path, const Network& network, DataUse use,
                      const std::optional<std::filesystem::path>& root = std::nullopt);

// With `classes`, it is test data whose labels are numbers below that. Without, it is for calibration.
DataSet read_data_set(const std::filesystem::path& path, const Network& network, std::optional<int> classes);

}  // namespace hydrate
