// Counted activity times energy per event, as a list of terms. Totals, ranges and explanations all read it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "model/interface/activity.hpp"
#include "model/interface/operands.hpp"
#include "model/power/resources.hpp"

namespace hydrate {

// Where power goes. Up to kClock it is the accelerator's dynamic power; the next two are its idle power.
enum class Drain { kLanes, kLogic, kMemory, kBus, kClock, kUngatedClock, kStatic, kDram, kProcessor };
inline constexpr std::array kDrainNames{"lanes",         "logic",  "memory", "bus",      "clock",
                                        "ungated_clock", "static", "dram",   "processor"};

struct Term {
  Drain drain = Drain::kLogic;
  std::string what;               // is counted
  std::vector<std::string> keys;  // of the coefficients behind `each`
  double count = 0;
  double each = 0;  // in pJ, or for static power in mW
  double spread = 1;
  int engine = kBusBlock;

  bool is_static() const { return drain == Drain::kStatic || drain == Drain::kProcessor; }
  bool is_estimate() const { return keys.front().starts_with("estimate."); }
  double millijoules() const { return count * each * 1e-9; }
  double watts(double over_ms) const { return is_static() ? count * each / 1e3 : millijoules() / over_ms; }
};

// Keeps references to the design and the technology.
class EnergyModel {
 public:
  EnergyModel(const Design& design, const Technology& technology);

  // What an engine's work costs, with its clock for as long as it is awake.
  std::vector<Term> working(int engine, const Activity& activity, const std::optional<Operands>& operands,
                            double real_weights = 1) const;
  // What so many cycles cost, whatever is done in them.
  std::vector<Term> idling(double cycles) const;

  const Resources& resources() const { return resources_; }

 private:
  struct MemoryRate {
    std::vector<Term> byte;
    double read_share = 1;  // of a word, what a counted read uses
  };
  struct Rates {
    std::array<std::optional<MemoryRate>, 3> memories;  // by RamUse::Holds
    std::vector<Term> clock;                            // for one cycle
  };

  Term term(Drain drain, std::string what, const std::string& key, double count) const;
  Term memory_rate(const RamUse& ram) const;
  std::vector<Term> clock_rates(const BlockSize& block, Drain drain) const;
  bool computes_in_memory(int engine) const {
    return design_.estimate.compute_in_memory && engine == Design::kNnpeEngine;
  }
  Activity without_estimated(int engine, Activity activity, std::vector<Term>& terms) const;

  const Design& design_;
  const Technology& technology_;
  Resources resources_;
  std::vector<Rates> rates_;           // per engine
  std::vector<Term> stream_memories_;  // for one frame
};

}  // namespace hydrate
