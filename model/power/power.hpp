// Mean power at a run's frame rate.
#pragma once

#include "model/control/measurement.hpp"
#include "model/design/design.hpp"
#include "model/power/technology.hpp"

namespace hydrate {

struct Power {
  double frame_ms = 0;  // from one processed frame to the next
  double logic_w = 0;
  double memory_w = 0;
  double bus_w = 0;
  double clock_w = 0;
  double static_w = 0;
  double dram_w = 0;
  double processor_w = 0;

  // With the switching part scaled, for the ends of a technology's spread.
  double accelerator_w(double scale = 1) const {
    return scale * (logic_w + memory_w + bus_w + clock_w) + static_w;
  }
  double system_w() const { return accelerator_w() + dram_w + processor_w; }
  double energy_per_frame_mj() const { return (accelerator_w() + dram_w) * frame_ms; }
};

// The measurement has at least one frame.
Power mean_power(const Design& design, const Technology& technology, const Measurement& measurement);

}  // namespace hydrate
