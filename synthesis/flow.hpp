// Synthesis by parts: each in a Yosys process of its own, and kept in the cache folder.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <thread>
#include <vector>

#include "model/base/progress.hpp"
#include "synthesis/cell_library.hpp"
#include "synthesis/netlist.hpp"

namespace hydrate {

struct Flow {
  std::optional<CellLibrary> library;               // without one, the flow is for UltraScale+
  std::optional<std::filesystem::path> rtl_folder;  // a user's copy of rtl/
  int jobs = 0;                                     // tools at a time; 0 for one a core

  int threads() const {
    return jobs > 0 ? jobs : std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
  }
};

// The top may be any part, such as one_engine(). Equal parts in the tree share one PartNetlist.
// Throws ToolError where Yosys is missing, or finds a latch, a loop, or a wire without exactly one driver.
std::shared_ptr<const PartNetlist> synthesise(const RtlModule& top, const Flow& flow,
                                              const Progress& progress = no_progress);

}  // namespace hydrate
