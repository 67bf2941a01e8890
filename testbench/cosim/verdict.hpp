#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/base/numbers.hpp"

namespace hydrate {

struct Verdict {
  Cycle rtl_cycles = 0;
  std::map<std::string, std::int64_t> compared;  // by kind: values, bursts, interrupts, counters, ...
  std::int64_t mismatches = 0;
  std::vector<std::string> first_mismatches;  // each names its place and both sides

  std::int64_t total_compared() const {
    std::int64_t total = 0;
    for (const auto& [kind, count] : compared) total += count;
    return total;
  }
  bool passed() const { return mismatches == 0 && total_compared() > 0; }
};

// Faults on the RTL's side alone, which show that a co-simulation can fail.
struct Faults {
  std::optional<std::string> change_weight_of;  // a convolution, whose first weight is changed in memory
  std::optional<std::int64_t> delay_burst;      // the burst of this number is answered a cycle late
};

}  // namespace hydrate
