#pragma once

#include <filesystem>
#include <limits>
#include <optional>

#include "model/base/numbers.hpp"

namespace hydrate {

// How RTL is built and watched.
struct RtlOptions {
  std::optional<std::filesystem::path> folder;  // a user's copy of rtl/

  // An FST file. Where several modules are RTL, each gets its own, with its name before the extension.
  std::optional<std::filesystem::path> waves;
  Cycle waves_from = 0;
  Cycle waves_to = std::numeric_limits<Cycle>::max();

  std::optional<std::filesystem::path> coverage;  // a folder, which gains a file for verilator_coverage
};

}  // namespace hydrate
