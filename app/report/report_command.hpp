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
  std::vector<std::string> networks{kDefaultNetwork};
  std::optional<std::filesystem::path> sweep;
  std::optional<std::filesystem::path> test_data;
  std::optional<std::filesystem::path> folder;
  std::string command_line;
};

Outcome report_command(const SharedOptions& shared, const ReportOptions& options, const Progress& progress);

}  // namespace hydrate
