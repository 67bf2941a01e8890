// MNIST's format, perhaps gzipped: a file of pictures, and one of their labels.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "model/base/numbers.hpp"

namespace hydrate {

struct IdxFile {
  std::vector<std::int64_t> sizes;
  Bytes values;
};

bool is_idx(std::string_view contents);

// Refuses values other than bytes, another rank, and a file without any.
IdxFile read_idx(const std::filesystem::path& path, int rank);

// The folder's file of pictures for training or for testing, if it has one.
std::optional<std::filesystem::path> find_idx_pictures(const std::filesystem::path& folder,
                                                       bool for_training);

std::filesystem::path idx_labels_beside(const std::filesystem::path& pictures);

}  // namespace hydrate
