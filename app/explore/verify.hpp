// Co-simulates the front, and takes its power from the activity of real values.
#pragma once

#include "app/explore/harvest.hpp"
#include "model/base/process.hpp"
#include "model/base/progress.hpp"

namespace hydrate {

struct VerifyOptions {
  bool wanted = false;
  std::optional<std::filesystem::path> video;
  int frames = 2;
  std::vector<std::string> rtl_blocks;
  std::optional<std::filesystem::path> rtl_folder;
};

// Refuses a video or a copy of the RTL that no co-simulation could use.
void check_verify_options(const VerifyOptions& options);

// A design that cosim refuses has failed. Throws where cosim itself has.
Verification verification_by(const ProcessResult& cosim, const std::vector<FigureLimit>& limits);

// Gives each Pareto point the last verdict that an earlier run has kept on it.
void recall_verifications(Harvest& found, const std::filesystem::path& folder);

// Gives each Pareto point its verification, and keeps it; its design file must be written. A kept pass of the
// same inputs stands.
void verify_front(Harvest& found, const Sweep& sweep, const std::filesystem::path& folder,
                  const VerifyOptions& options, int jobs, const Progress& progress);

}  // namespace hydrate
