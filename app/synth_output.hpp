#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/power/fitting.hpp"
#include "model/power/technology.hpp"
#include "synthesis/measure.hpp"

namespace hydrate {

struct SynthResult {
  Design design;
  Technology technology;
  std::optional<std::string> library;  // an ASIC's
  Synthesis synthesis;
  std::optional<Cost> estimate;     // the cost model's, where the technology is of the flow's kind
  std::vector<Shortage> shortages;  // of the technology's device

  bool has_device() const { return !library && technology.device; }
  bool suits_technology() const { return library.has_value() != technology.is_fpga(); }
  double margin() const { return suits_technology() ? technology.value("clock.margin") : 0; }
  // The rule is for one family and speed grade.
  double slowness() const { return has_device() ? technology.value("scale.path") : 1; }
  double highest_mhz() const { return 1e3 / (slowness() * synthesis.total().path_ns * (1 + margin())); }
  bool meets_clock() const { return highest_mhz() >= design.clock_mhz; }
};

// With the slowest path of each block, and so many of the slowest of all.
std::string synth_text(const SynthResult& result, bool list_parts, int paths);
std::string synth_json(const SynthResult& result, int paths);

}  // namespace hydrate
