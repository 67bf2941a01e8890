// A design's size and highest clock in a technology, from the fitted cost model.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/design/design.hpp"
#include "model/power/technology.hpp"

namespace hydrate {

struct BlockSize {
  std::string name;
  Cost cost;  // with the technology's scales applied
  std::int64_t memory_bytes = 0;
  double sram_um2 = 0;

  double logic_mm2() const { return cost.area_um2 / 1e6; }
  double sram_mm2() const { return sram_um2 / 1e6; }
  double area_mm2() const { return logic_mm2() + sram_mm2(); }
};

struct Resources {
  std::vector<BlockSize> engines;
  BlockSize bus;
  BlockSize total;
  Cost vector_units;  // the NNPE's, which its entry includes
  double highest_clock_mhz = 0;
  std::string slowest;  // the part or memory that sets that clock
};

inline bool has_estimates(const Design& design) {
  return design.estimate.compute_in_memory || design.estimate.associative_memory;
}

// Refuses estimates that the technology or the lanes cannot have.
Resources estimate_resources(const Design& design, const Technology& technology);

// A design whose clock_mhz is 0 gets the highest, rounded down to two digits. Any other is as it was.
Design with_clock(Design design, const Technology& technology);
Design with_clock(const Design& design);  // in its own technology

void require_stream_fit(const Technology& technology);

}  // namespace hydrate
