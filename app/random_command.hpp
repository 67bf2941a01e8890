#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "app/commands.hpp"
#include "app/slurm.hpp"

namespace hydrate {

struct RandomOptions {
  std::optional<int> cases;
  std::uint32_t seed = 1;
  Workers workers;
  std::string shard = "1/1";
  int timeout_s = 300;  // for each case
  std::optional<std::filesystem::path> junit;
};

// `cosim --random`. Of `run`, it honours the RTL's folder, coverage and blocks, the check, and the output
// folder.
Outcome random_command(const RandomOptions& options, const RunOptions& run, bool json,
                       const Progress& progress);

}  // namespace hydrate
