// Several designs on one network, and the ratios between them.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "app/report/entry.hpp"
#include "app/report/report_command.hpp"

namespace hydrate {

// Baselines that the paper's comparison derives from zu19eg-fp32.
constexpr const char* kSlowBaseline = "zu19eg-fp32-4x";
constexpr const char* kFittingBaseline = "zu19eg-fp32-fit";

// What a design is set against: the chosen baseline, MAC lanes, an FPGA, or itself without an estimate.
enum class Against { kBaseline, kMac, kFpga, kPlain };
inline constexpr std::array kAgainstNames{"baseline", "mac", "fpga", "plain"};

// Above 1 the design is the better: each is the baseline's figure over the design's, but for the frame rate.
struct Gain {
  Against against{};
  std::size_t design = 0;  // places among the entries
  std::size_t baseline = 0;
  Ranged latency, frame_rate, power, dynamic_power, power_latency, energy;
};

Gain gain_between(const std::vector<Entry>& entries, Against against, std::size_t design,
                  std::size_t baseline);

struct Comparison {
  std::string network;
  bool is_paper_workload = false;
  bool is_of_lanes = false;
  std::vector<Entry> entries;  // the listed ones first
  std::vector<Gain> gains;     // by design, and then in the order of Against, with fp32 before int8
  std::optional<std::size_t> baseline;
  std::vector<std::string> notes;
  std::string test_data_digest;  // empty without accuracies
  std::string train_data_digest;

  // The design that the conclusion is about: the best against the baseline, or else the first.
  std::size_t lead() const;
  bool one_at_a_time() const { return entries.front().summary.one_at_a_time; }
  std::vector<Gain> gains_against(Against against) const;

  // Null where they are not in the comparison, or not as shipped.
  const Entry* shipped(const std::string& name) const;
  const Gain* shipped_gain(const std::string& design, const std::string& rival) const;
};

// What the options name, or else the paper's designs; and the baseline.
std::vector<std::string> listed_designs(const ReportOptions& options);

Comparison compare_designs(const SharedOptions& shared, const ReportOptions& options,
                           const std::string& network, const Progress& progress);
// One stream with each type of lane, against int8.
Comparison compare_lanes(const SharedOptions& shared, const ReportOptions& options,
                         const std::string& network, const Progress& progress);

}  // namespace hydrate
