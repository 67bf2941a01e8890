#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/commands.hpp"

namespace hydrate {

struct ExportOptions {
  std::string design = kDefaultDesign;
  std::filesystem::path output;
  std::optional<std::filesystem::path> test_data;  // a folder
  bool every_layer = false;
};

Outcome export_command(const SharedOptions& shared, const ExportOptions& options, const Progress& progress);

}  // namespace hydrate
