// Counted activity times energy per event.
#pragma once

#include <cstdint>

#include "model/design/design.hpp"
#include "model/interface/activity.hpp"
#include "model/power/technology.hpp"

namespace hydrate {

struct Energy {
  double logic_mj = 0;
  double memory_mj = 0;  // on chip
  double bus_mj = 0;
  double dram_mj = 0;

  double on_chip_mj() const { return logic_mj + memory_mj + bus_mj; }
  double total_mj() const { return on_chip_mj() + dram_mj; }
};

// For a byte of a memory of this size: a power law through the technology's points, flat below the first.
double access_pj_per_byte(const Technology& technology, std::int64_t memory_bytes);

Energy switching_energy(const Design& design, const Technology& technology, int engine,
                        const Activity& activity);

}  // namespace hydrate
