#pragma once

#include "testbench/random/corners.hpp"
#include "testbench/random/regression.hpp"

namespace hydrate {

struct CaseOutcome {
  CaseResult result;
  CaseReport report;
  Corners corners;  // empty for a failure
};

std::set<std::string> blocks_of(const RegressionPlan& plan, std::uint32_t seed);

// Draws the case, runs it, and keeps its files if it fails.
CaseOutcome run_case(const RegressionPlan& plan, std::uint32_t seed);

}  // namespace hydrate
