// Holds a stream's outputs against the graph-level reference. That checks the folding, the thresholds and the
// host's packing, whose faults the model and the RTL would share.
#pragma once

#include <fmt/format.h>

#include "model/compiler/stage_lowering.hpp"
#include "model/control/measurement.hpp"
#include "model/network/forecast.hpp"
#include "model/network/reference.hpp"
#include "testbench/cosim/findings.hpp"

namespace hydrate {

class StreamReference {
 public:
  StreamReference(const Design& design, const Network& network) : reference_(network) {
    if (network.forecasts()) forecaster_.emplace(network, fixed_format(design));
  }

  // The first, or nothing.
  std::string difference(const FrameOutputs& outputs) {
    if (forecaster_) return between(forecaster_->forecast(floats_of_bytes(outputs.sample)), outputs.forecast);
    return between(reference_.tensors(outputs.sample).back(), outputs.tensors.begin()->second);
  }

  void check(std::int64_t frame, const FrameOutputs& outputs, Findings& findings) {
    if (findings.diverged()) return;
    findings.count("reference_values",
                   forecaster_ ? std::ssize(outputs.forecast) : std::ssize(outputs.tensors.begin()->second));
    if (const std::string found = difference(outputs); !found.empty())
      findings.add(0, fmt::format("frame {}, {}", frame, found));
  }

 private:
  template <typename Values>
  static std::string between(const Values& expected, const Values& found) {
    const auto [ours, theirs] = std::ranges::mismatch(expected, found);
    return ours == expected.end()
               ? ""
               : fmt::format("output {}: reference {}, model {}", ours - expected.begin(), *ours, *theirs);
  }

  Reference reference_;
  std::optional<FixedForecaster> forecaster_;
};

}  // namespace hydrate
