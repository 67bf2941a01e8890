#pragma once

#include "app/commands.hpp"
#include "app/explore/verify.hpp"
#include "app/slurm.hpp"

namespace hydrate {

struct ExploreOptions {
  std::string sweep;
  std::filesystem::path folder;
  Workers workers;
  VerifyOptions verify;
};

// `command_line` is as typed, for Slurm's tasks.
Outcome explore_command(const ExploreOptions& options, const std::vector<std::string>& command_line,
                        bool json, const Progress& progress);

}  // namespace hydrate
