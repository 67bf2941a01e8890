// A network's inputs and their classes, from a table or from IDX files. docs/import.md has the forms.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/import/sample.hpp"

namespace hydrate {

struct DataSet {
  std::filesystem::path source;
  std::vector<std::filesystem::path> files;  // of images; one of these two is empty
  std::vector<Sample> samples;
  std::vector<int> labels;
  std::vector<std::string> notes;  // whole sentences on what was assumed

  std::int64_t size() const { return std::ssize(files) + std::ssize(samples); }

  // Refuses a file that is no still image.
  Sample sample(const Network& network, std::int64_t index) const;
};

// With `classes`, each sample must have a label below it, and a folder gives its IDX files for testing.
// Without, labels are left out.
DataSet read_data_set(const std::filesystem::path& path, const Network& network, std::optional<int> classes);

// The size to which images are scaled.
PhotoSize photo_size(const Network& network);

}  // namespace hydrate
