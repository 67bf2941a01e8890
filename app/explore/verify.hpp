// Co-simulates the front, and takes its power from the activity of real values.
#pragma once

#include "app/explore/harvest.hpp"
#include "model/base/progress.hpp"

namespace hydrate {

struct VerifyOptions {
  bool wanted = false;
  std::optional<std::filesystem::path> video;
  int frames = 2;
  std::vector<std::string> rtl_blocks;
  std::optional<std::filesystem::path> rtl_folder;
};

// Gives each Pareto point its verification; its design file must be written. A pass is kept for later runs.
void verify_front(Harvest& found, const Sweep& sweep, const std::filesystem::path& folder,
                  const VerifyOptions& options, int jobs, const Progress& progress);

}  // namespace hydrate
