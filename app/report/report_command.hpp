#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/commands.hpp"

namespace hydrate {

struct ReportOptions {
  std::vector<std::string> designs;  // empty for the paper's comparison
  std::optional<std::string> baseline;
  std::vector<std::string> networks;  // empty for the first design's own
  std::optional<std::filesystem::path> sweep;
  std::optional<std::filesystem::path> test_data;
  bool lanes = false;  // of every type, in the one design
  std::optional<std::filesystem::path> train_data;
  std::optional<std::filesystem::path> folder;
  std::string command_line;
};

Outcome report_command(const SharedOptions& shared, const ReportOptions& options, const Progress& progress);

}  // namespace hydrate
