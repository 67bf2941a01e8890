// One design, simulated on one network.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/report/frame_trace.hpp"
#include "app/summary.hpp"

namespace hydrate {

struct Entry {
  Design stated;  // before its clock was resolved
  Summary summary;
  std::vector<int> layer_engines;  // for each of the summary's layers
  FrameTrace trace;
  std::int64_t footprint_bytes = 0;  // of DRAM
  bool listed = false;               // by the user, and not derived from another
  bool as_shipped = false;           // so that its name says what it is
  bool assumed = false;              // it takes a result of the paper's as an input
  bool has_own_batch = false;        // so that its latency is for other work than another design's
  std::string note;
  std::string lag;  // how it fails to keep up with its camera, if it does

  const std::string& name() const { return summary.design.name; }
  int batch() const { return stated.stream.enabled ? stated.stream.batch : 1; }
  bool is_fpga() const { return summary.technology.is_fpga(); }
  bool fits() const { return summary.shortages.empty(); }
  bool drops_frames() const { return !lag.empty(); }
  // It fits and keeps up, and its figures rest on nothing but the model.
  bool is_sound() const { return fits() && !drops_frames() && !assumed && !has_estimates(summary.design); }
  // Its name, with the reasons why it is not sound.
  std::string label() const;
};

Entry measure_entry(const Design& stated, const Network& network, std::optional<std::int64_t> frames);

}  // namespace hydrate
