// Several designs on one network, each beside its fp32 baseline.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "app/commands.hpp"
#include "app/summary.hpp"

namespace hydrate {

// Baselines that the paper's comparison derives from zu19eg-fp32.
constexpr const char* kSlowBaseline = "zu19eg-fp32-4x";
constexpr const char* kFittingBaseline = "zu19eg-fp32-fit";

struct Entry {
  Summary summary;
  bool as_shipped = false;  // so that its name says what it is
  bool assumed = false;     // it takes a result of the paper's as an input
  std::string note;
};

// Each ratio is the baseline's figure over the design's, so above 1 the design is the better.
struct Gain {
  std::size_t design = 0;  // places among the entries
  std::size_t baseline = 0;
  double latency = 0;
  double power = 0;
  double power_latency = 0;
  double energy = 0;
};

struct Comparison {
  std::string network;
  std::vector<std::string> settings;
  bool is_paper_workload = false;
  std::vector<Entry> entries;
  std::vector<Gain> gains;  // a design's first is against the same design with fp32 lanes
  std::vector<std::string> notes;

  // Null where they are not in the comparison, or not as shipped.
  const Entry* shipped(const std::string& name) const;
  const Gain* shipped_gain(const std::string& design, const std::string& baseline) const;
};

// Without designs, the paper's comparison.
Comparison compare_designs(const SharedOptions& shared, const std::vector<std::string>& designs,
                           const Progress& progress);

}  // namespace hydrate
