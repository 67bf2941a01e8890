// A measurement in the units that people read. Everything here is per frame, or at the run's rate.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "model/control/measurement.hpp"
#include "model/design/design.hpp"
#include "model/power/fitting.hpp"
#include "model/power/ranges.hpp"

namespace hydrate {

constexpr std::array kStallCauses{"descriptor", "load", "parameter", "pipeline", "store"};

// Of a block, an engine or a layer.
struct Work {
  std::string name;
  double busy_cycles = 0;
  std::array<double, kStallCauses.size()> stalls{};  // cycles
  std::optional<double> lane_utilisation;  // over busy and stalled cycles; absent without lane steps
  double dram_bytes = 0;
  double energy_mj = 0;  // dynamic, DRAM's included

  double stall_cycles() const;
  double cycles() const { return busy_cycles + stall_cycles(); }
};

struct Summary {
  Design design;
  Technology technology;
  double latency_ms = 0;  // the mean
  double worst_latency_ms = 0;
  double max_fps = 0;
  bool one_at_a_time = false;  // the network is no video pipeline
  Power power;
  bool has_operands = false;  // so that the design's densities were not used
  Resources resources;
  std::vector<Shortage> shortages;
  std::vector<std::string> stale_fits;
  std::vector<Work> blocks;  // lstm is the sum of its engines
  std::vector<Work> engines;
  std::vector<Work> layers;        // in the order of the measurement's tasks
  std::optional<double> accuracy;  // from 0 to 1, where there is test data

  PowerIn power_in() const { return {power, technology, design.lane.type}; }
  Ranged watts(Drains drains) const { return ranged_watts(power_in(), drains); }
  Ranged power_latency_mj() const { return watts(kAccelerator) * latency_ms; }
  Ranged energy_per_frame_mj() const { return watts(kWithDram) * power.frame_ms; }
  double fps() const { return 1e3 / power.frame_ms; }
  bool uses(int engine) const { return engines[engine].cycles() > 0; }
  double dram_bytes() const;
  double memory_load() const;  // the share that the run takes of what the bus and DRAM can move
  const Work& block(const std::string& name) const;
};

// The measurement has at least one result. A clock_mhz of 0 is resolved, as simulate() does.
Summary summarise(const Design& design, const Technology& technology, const Measurement& measurement);

// Sentences for a reader, each empty where there is nothing to say.
std::string misfit_note(const Summary& summary);
std::string estimates_note(const Design& design);
std::string stale_note(const Summary& summary);

}  // namespace hydrate
