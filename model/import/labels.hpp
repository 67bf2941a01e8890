#pragma once

#include <filesystem>
#include <vector>

namespace hydrate {

struct LabelledImage {
  std::filesystem::path file;
  int label = 0;
  bool operator==(const LabelledImage&) const = default;
};

// Reads a CSV table whose header names the columns `file` (relative to the table) and `label` (from 0).
std::vector<LabelledImage> read_labels(const std::filesystem::path& table, int classes);

}  // namespace hydrate
