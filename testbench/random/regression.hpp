// Runs random cases, each as a process of its own, so that a crash or a hang fails that case alone.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "model/base/progress.hpp"
#include "testbench/cosim/rtl_options.hpp"
#include "testbench/cosim/verdict.hpp"

namespace hydrate {

struct RegressionPlan {
  std::filesystem::path program;  // hydrate
  std::uint32_t first_seed = 0;
  std::int64_t cases = 0;
  int jobs = 1;
  std::chrono::seconds timeout{};    // for each case, without compiling
  std::set<std::string> rtl_blocks;  // empty to let each case draw its own
  RtlOptions rtl;
  Check check = Check::kCycles;
  std::filesystem::path failures;  // gains a folder for each

  std::filesystem::path folder_of(std::uint32_t seed) const {
    return failures / ("seed-" + std::to_string(seed));
  }
};

struct CaseResult {
  std::uint32_t seed = 0;
  double seconds = 0;
  std::string failure;  // the first divergence, or why there is no verdict; empty for a pass
  std::filesystem::path folder;
};

struct RegressionResult {
  std::vector<CaseResult> cases;  // by seed
  // Of the cases that passed.
  std::int64_t compared = 0;
  std::int64_t cycles = 0;
  std::vector<std::pair<std::string, std::int64_t>> corners;

  std::vector<CaseResult> failures() const;
  std::int64_t designs() const;
  void append(const RegressionResult& later);  // whose seeds follow
  void count_corner(const std::string& name, std::int64_t reached);
};

// Throws ToolError where the RTL does not compile.
RegressionResult run_regression(const RegressionPlan& plan, const Progress& progress);

}  // namespace hydrate
