// The corner cases that a case reaches. They are measured on the case, not copied from what was drawn.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "testbench/random/random_case.hpp"

namespace hydrate {

// What the co-simulation itself has reported.
struct CaseReport {
  std::int64_t compared = 0;
  std::int64_t cycles = 0;
  std::int64_t dropped_frames = 0;
  bool reported_a_fault = false;
  bool tied_for_best = false;
  bool mixed = false;
};

// Every corner of its kind of design by name, and whether the case reaches it.
using Corners = std::vector<std::pair<std::string, bool>>;

Corners corners_of(const RandomCase& drawn, const CaseReport& report);

}  // namespace hydrate
