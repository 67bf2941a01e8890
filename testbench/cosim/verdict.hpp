#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/control/measurement.hpp"

namespace hydrate {

// Each includes those before it.
enum class Check {
  kValues,        // every output
  kTransactions,  // each engine's bursts and interrupts in order, and the counters of work
  kCycles,        // when all of it happens, the stall counters, and every register access
};

// Where the sides first differ.
struct Divergence {
  std::optional<std::int64_t> frame;
  std::string block;  // these two are empty where no one engine is at fault
  std::string layer;
  Cycle cycle = 0;
};

struct Verdict {
  Cycle rtl_cycles = 0;
  std::map<std::string, std::int64_t> compared;  // by kind: values, bursts, interrupts, counters, ...
  // The comparison ends with the first event that differs, so these are of that event alone.
  std::int64_t mismatches = 0;
  std::vector<std::string> first_mismatches;  // each names its place and both sides
  std::optional<Divergence> divergence;
  std::vector<TaskActivity> rtl_tasks;  // in the order of the model's

  std::int64_t total_compared() const {
    std::int64_t total = 0;
    for (const auto& [kind, count] : compared) total += count;
    return total;
  }
  bool passed() const { return mismatches == 0 && total_compared() > 0; }
};

// Bursts and descriptors are numbered from 0 over the whole run.
struct Faults {
  // On the RTL's side alone, to show that a co-simulation can fail.
  std::optional<std::string> change_weight_of;  // a layer, whose first weight is changed in memory
  std::optional<std::int64_t> delay_burst;      // is answered a cycle late

  // On both sides, which must recover alike.
  std::optional<std::int64_t> fail_burst;
  std::optional<std::int64_t> damage_descriptor;
  std::optional<std::int64_t> illegal_descriptor;
  std::optional<Cycle> reset_at;

  bool on_both_sides() const { return fail_burst || damage_descriptor || illegal_descriptor || reset_at; }
};

}  // namespace hydrate
