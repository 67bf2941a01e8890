#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "model/base/progress.hpp"

namespace hydrate {

struct ImportOptions {
  std::string source;  // a .safetensors file, or a Hugging Face name
  std::filesystem::path calibration;
  std::filesystem::path output;
  std::optional<std::filesystem::path> check;  // a table of images and labels, to measure top-1 on
  int hd_dimensions = 4096;
  bool json = false;
};

// Quantises a trained network, saves it and prints a summary.
void import_command(const ImportOptions& options, const Progress& progress);

}  // namespace hydrate
