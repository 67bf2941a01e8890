// A network's inputs and their classes, from a table or from IDX files. docs/import.md has the forms.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "model/network/sample_table.hpp"

namespace hydrate {

struct DataSet : SampleTable {
  std::filesystem::path source;
  std::vector<std::filesystem::path> files;  // of images, in place of the samples

  std::int64_t size() const { return std::ssize(files) + std::ssize(samples); }

  // Refuses a file that is no still image.
  Sample sample(const Network& network, std::int64_t index) const;
};

// With `classes`, each sample must have a label below it, and a folder gives its IDX files for testing.
// Without, labels are left out.
DataSet read_data_set(const std::filesystem::path& path, const Network& network, std::optional<int> classes);

}  // namespace hydrate
